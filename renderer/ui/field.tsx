import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';

const control = 'h-7 w-full min-w-0 rounded-md border border-edge bg-surface px-2 disabled:opacity-45';

export function Input({ className, ...rest }: ComponentProps<'input'>) {
  return <input spellCheck={false} autoComplete="off" className={clsx(control, className)} {...rest} />;
}

interface Labelled {
  label: string;
  hint?: ReactNode;
  className?: string;
}

interface Controlled<Value> {
  value: Value;
  onChange(value: Value): void;
}

export function Field({
  label,
  hint,
  className,
  id,
  children,
}: Labelled & { id?: string; children: ReactNode }) {
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1', className)}>
      <label htmlFor={id} className="text-sm font-medium">
        {label}
      </label>
      {children}
      {hint && <p className="text-sm wrap-anywhere text-muted">{hint}</p>}
    </div>
  );
}

type TextFieldProps = Labelled & Controlled<string> & Omit<ComponentProps<'input'>, 'value' | 'onChange'>;

export function TextField({ label, hint, className, onChange, ...rest }: TextFieldProps) {
  const id = useId();
  return (
    <Field {...{ id, label, hint, className }}>
      <Input id={id} onChange={(event) => onChange(event.target.value)} {...rest} />
    </Field>
  );
}

interface SelectProps<Value> extends Labelled, Controlled<Value> {
  options: { value: Value; label: string }[];
}

export function Select<Value extends string>({
  label,
  hint,
  className,
  value,
  options,
  onChange,
}: SelectProps<Value>) {
  const id = useId();
  return (
    <Field {...{ id, label, hint, className }}>
      <div className="relative">
        <select
          id={id}
          className={clsx(control, 'appearance-none pr-7')}
          value={value}
          onChange={(event) => onChange(event.target.value as Value)}
        >
          {options.map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
        <ChevronDown className="pointer-events-none absolute top-1.75 right-2 text-muted" />
      </div>
    </Field>
  );
}

export function Checkbox({ label, hint, className, value, onChange }: Labelled & Controlled<boolean>) {
  return (
    <div className={className}>
      <label className="flex w-fit items-start gap-2 wrap-anywhere select-none">
        <input
          type="checkbox"
          className="mt-0.75 size-3.5 shrink-0 accent-primary outline-offset-2"
          checked={value}
          onChange={(event) => onChange(event.target.checked)}
        />
        {label}
      </label>
      {hint && <p className="pl-5.5 text-sm text-muted">{hint}</p>}
    </div>
  );
}
