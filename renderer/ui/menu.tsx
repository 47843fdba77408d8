import clsx from 'clsx';
import { Check } from 'lucide-react';
import { DropdownMenu, Popover as Primitive } from 'radix-ui';
import type { ReactNode } from 'react';
import { Shortcut } from './shortcut';
import { report } from './toast';

interface Anchored {
  trigger: ReactNode;
  align?: 'start' | 'end';
  children: ReactNode;
}

const placement = { sideOffset: 6, collisionPadding: 8 };

export function Menu({ trigger, align = 'start', children }: Anchored) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          {...placement}
          className="floating max-h-(--radix-popper-available-height) max-w-md min-w-52 overflow-y-auto p-1"
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  children: ReactNode;
  detail?: ReactNode;
  shortcut?: string;
  /** Given for one of several choices. */
  checked?: boolean;
  disabled?: boolean;
  onSelect(): unknown;
}

export function MenuItem({ children, detail, shortcut, checked, disabled, onSelect }: MenuItemProps) {
  return (
    <DropdownMenu.Item
      role={checked === undefined ? 'menuitem' : 'menuitemradio'}
      aria-checked={checked}
      disabled={disabled}
      onSelect={() => report(onSelect())}
      className="flex items-center gap-4 rounded-md px-2 py-1 outline-none select-none data-disabled:opacity-50 data-highlighted:bg-active"
    >
      <div className="min-w-0 flex-1">
        <div className="truncate">{children}</div>
        {detail && <div className="truncate text-sm text-muted">{detail}</div>}
      </div>
      {shortcut && <Shortcut keys={shortcut} />}
      {checked && <Check className="text-accent" />}
    </DropdownMenu.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }) {
  return (
    <DropdownMenu.Label className="px-2 py-1 text-xs font-medium wrap-anywhere text-muted">
      {children}
    </DropdownMenu.Label>
  );
}

export function MenuSeparator() {
  return <DropdownMenu.Separator className="-mx-1 my-1 border-t" />;
}

interface PopoverProps extends Anchored, Pick<Primitive.PopoverProps, 'open' | 'onOpenChange'> {
  label: string;
  className?: string;
}

export function Popover({ trigger, align = 'start', label, className, children, ...state }: PopoverProps) {
  return (
    <Primitive.Root {...state}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content
          aria-label={label}
          align={align}
          {...placement}
          className={clsx('floating max-h-(--radix-popper-available-height) overflow-y-auto p-4', className)}
        >
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
