import clsx from 'clsx';
import { Tabs as Primitive, RadioGroup } from 'radix-ui';
import type { ReactNode } from 'react';
import { formatCount } from '#shared/format';

interface Choice<Id> {
  label: string;
  items: readonly { id: Id; title: string; count?: number }[];
  value: Id;
  onChange(id: Id): void;
}

/** `children` is the content of the chosen tab. */
export function Tabs<Id extends string>({
  label,
  items,
  value,
  onChange,
  small,
  children,
}: Choice<Id> & { small?: boolean; children: ReactNode }) {
  return (
    <Primitive.Root
      value={value}
      onValueChange={(id) => onChange(id as Id)}
      className="flex min-h-0 flex-1 flex-col"
    >
      <Primitive.List
        aria-label={label}
        className={clsx('@container flex shrink-0 flex-wrap border-b', small ? 'pl-2 text-sm' : 'pl-3')}
      >
        {items.map(({ id, title, count }) => (
          <Primitive.Trigger
            key={id}
            value={id}
            className={clsx(
              'relative flex h-8 items-center gap-1 rounded-md px-1 font-medium text-muted after:absolute after:inset-x-1 after:-bottom-px after:h-0.5 hover:text-fg aria-selected:text-fg aria-selected:after:bg-primary',
              small ? '@sm:mr-2' : 'mr-1 @2xl:mr-2',
            )}
          >
            {title}
            {count !== undefined && (
              <span className="text-xs font-normal text-muted tabular-nums">{formatCount(count)}</span>
            )}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      <Primitive.Content value={value} tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
        {children}
      </Primitive.Content>
    </Primitive.Root>
  );
}

export function Segmented<Id extends string>({ label, items, value, onChange }: Choice<Id>) {
  return (
    <RadioGroup.Root
      aria-label={label}
      orientation="horizontal"
      value={value}
      onValueChange={(id) => onChange(id as Id)}
      className="flex w-fit shrink-0 rounded-md bg-hover p-0.5"
    >
      {items.map(({ id, title }) => (
        <RadioGroup.Item
          key={id}
          value={id}
          className="h-5 rounded px-2 text-sm font-medium text-muted hover:text-fg aria-checked:bg-raised aria-checked:text-fg aria-checked:shadow-xs aria-checked:ring aria-checked:ring-line"
        >
          {title}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
