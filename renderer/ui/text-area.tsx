import clsx from 'clsx';
import { useId } from 'react';
import { Field } from './field';

interface Props {
  label: string;
  hint?: string;
  placeholder?: string;
  /** Sentences, which get the usual font and a box that grows with them. */
  prose?: boolean;
  value: string;
  onChange(value: string): void;
}

/** For several lines: of wire text, such as keys or addresses, unless it is `prose`. */
export function TextArea({ label, hint, placeholder, prose, value, onChange }: Props) {
  const id = useId();
  return (
    <Field {...{ id, label, hint }}>
      <textarea
        {...{ id, placeholder, value }}
        rows={7}
        spellCheck={Boolean(prose)}
        className={clsx(
          'resize-none rounded-md border border-edge bg-surface',
          prose ? 'prose-lines field-sizing-content max-h-48 min-h-14 px-2 py-1' : 'wire p-2',
        )}
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}
