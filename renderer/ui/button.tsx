import clsx from 'clsx';
import { Check, Copy, LoaderCircle, type LucideIcon } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import { type ComponentProps, useState } from 'react';
import { report } from './toast';

const variants = {
  primary: 'bg-primary text-white outline-offset-2 enabled:hover:brightness-110',
  danger: 'bg-danger text-white outline-offset-2 enabled:hover:brightness-110',
  plain: 'border border-edge bg-raised shadow-xs enabled:hover:bg-canvas',
  ghost:
    'text-muted enabled:hover:bg-hover enabled:hover:text-fg aria-expanded:bg-active aria-pressed:bg-active aria-pressed:text-fg',
};

interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof variants;
  small?: boolean;
  icon?: LucideIcon;
  busy?: boolean;
}

export function Spinner() {
  return <LoaderCircle className="motion-safe:animate-spin" />;
}

export function Button({
  variant = 'plain',
  small,
  icon: Icon,
  busy,
  className,
  children,
  ...rest
}: ButtonProps) {
  return (
    <button
      type="button"
      className={clsx(
        'inline-flex max-w-full shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap select-none disabled:opacity-45',
        small ? 'h-6 min-w-6 text-sm' : 'h-7 min-w-7',
        children !== undefined && (small ? 'px-2' : 'px-2.5'),
        variants[variant],
        className,
      )}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }) {
  return (
    <Tooltip.Root>
      {/* Focus also comes back when a menu closes, and that should not open the tip. */}
      <Tooltip.Trigger asChild onFocus={(event) => event.preventDefault()}>
        <Button variant="ghost" aria-label={label} {...rest} />
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content sideOffset={6} collisionPadding={8} className="floating px-2 py-1 text-sm">
          {label}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}

export function CopyButton({ label, text }: { label: string; text: () => string }) {
  const [copied, setCopied] = useState(false);

  async function copy() {
    await navigator.clipboard.writeText(text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }

  return <IconButton small label={label} icon={copied ? Check : Copy} onClick={() => report(copy())} />;
}
