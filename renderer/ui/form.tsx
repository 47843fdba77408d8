import type { ComponentProps } from 'react';

/** A form that never leaves the page, nor submits a form around the popover that it is in. */
export function Form({
  onSubmit,
  ...rest
}: Omit<ComponentProps<'form'>, 'onSubmit'> & { onSubmit(): unknown }) {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        onSubmit();
      }}
    />
  );
}

/** Gives the `value` and `onChange` of each field of a form that is kept as one object. */
export function fieldsOf<Values>(values: Values, onChange: (values: Values) => void) {
  return <Key extends keyof Values>(key: Key) => ({
    value: values[key],
    onChange: (value: Values[Key]) => onChange({ ...values, [key]: value }),
  });
}
