import { useId } from 'react';
import { Field } from './field';

interface Props {
  label: string;
  hint?: string;
  placeholder?: string;
  value: string;
  onChange(value: string): void;
}

/** For several lines of wire text, such as keys or addresses. */
export function TextArea({ label, hint, placeholder, value, onChange }: Props) {
  const id = useId();
  return (
    <Field {...{ id, label, hint }}>
      <textarea
        {...{ id, placeholder, value }}
        rows={7}
        spellCheck={false}
        className="wire resize-none rounded-md border border-edge bg-surface p-2"
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}
