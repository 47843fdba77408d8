import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import { Fragment, type ReactNode, useState } from 'react';
import { create } from 'zustand';
import { useAction } from '../api/action';
import { Button } from './button';
import { TextField } from './field';
import { focusContent } from './focus';
import { Form } from './form';
import { ProblemView } from './problem';

const useDialog = create<{ content?: ReactNode; opener?: Element | null; count: number }>(() => ({
  count: 0,
}));

/** One dialog shows at a time. */
export function openDialog(content: ReactNode) {
  const focused = document.activeElement;
  // A menu is gone by the time the dialog closes, so the focus goes back to its button.
  const menuButton = document.getElementById(
    focused?.closest('[role=menu]')?.getAttribute('aria-labelledby') ?? '',
  );
  useDialog.setState((last) => ({
    content,
    count: last.count + 1,
    opener: last.content ? last.opener : (menuButton ?? focused),
  }));
}

export function closeDialog() {
  useDialog.setState({ content: undefined });
}

export function isDialogOpen(): boolean {
  return useDialog.getState().content !== undefined;
}

export function Dialogs() {
  const { content, count } = useDialog();
  return <Fragment key={count}>{content}</Fragment>;
}

function restoreFocus(event: Event) {
  event.preventDefault();
  const { opener } = useDialog.getState();
  if (document.activeElement !== document.body) return;
  if (opener instanceof HTMLElement) opener.focus();
  // The opener may be gone or disabled by now.
  if (document.activeElement === document.body) focusContent();
}

interface DialogProps {
  title: string;
  /** Shows neither the title nor the button that closes it. */
  bare?: boolean;
  className?: string;
  children: ReactNode;
}

export function Dialog({ title, bare, className = 'w-120', children }: DialogProps) {
  return (
    <Primitive.Root open onOpenChange={closeDialog}>
      <Primitive.Portal>
        <Primitive.Overlay className="fixed inset-0 z-50 bg-scrim" />
        <Primitive.Content
          aria-describedby={undefined}
          onCloseAutoFocus={restoreFocus}
          className={clsx(
            'floating fixed inset-x-0 top-[12vh] mx-auto flex max-h-[80vh] max-w-[92vw] flex-col overflow-hidden low:top-[5vh] low:max-h-[90vh]',
            className,
          )}
        >
          <Primitive.Title
            className={bare ? 'sr-only' : 'shrink-0 truncate pt-3.5 pr-12 pl-4 text-lg font-semibold'}
          >
            {title}
          </Primitive.Title>
          {children}
          {!bare && (
            <Button
              variant="ghost"
              icon={X}
              aria-label="Close"
              className="absolute top-2.5 right-2.5"
              onClick={closeDialog}
            />
          )}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

interface FormProps {
  title: string;
  description?: ReactNode;
  action: string;
  danger?: boolean;
}

/** Closes once `onSubmit` succeeds. A failure shows in place, and keeps what was typed. */
export function FormDialog({
  title,
  description,
  action,
  danger,
  onSubmit,
  children,
}: FormProps & { onSubmit(): unknown; children?: ReactNode }) {
  const submit = useAction(async () => {
    await onSubmit();
    closeDialog();
  });
  return (
    <Dialog title={title}>
      <Form className="flex min-h-0 flex-col" onSubmit={submit.run}>
        <div className="flex flex-col gap-3.5 overflow-y-auto px-4 py-1.5">
          {description && <p className="wrap-anywhere text-muted">{description}</p>}
          {children}
        </div>
        {/* The failure and the buttons stay in view while the fields scroll. */}
        <div className="flex shrink-0 flex-col gap-3.5 px-4 pt-3 pb-4">
          {submit.problem && (
            <div className="max-h-[30vh] overflow-y-auto">
              <ProblemView problem={submit.problem} />
            </div>
          )}
          <div className="flex justify-end gap-2">
            <Button onClick={closeDialog}>Cancel</Button>
            <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={submit.busy}>
              {action}
            </Button>
          </div>
        </div>
      </Form>
    </Dialog>
  );
}

export function confirm(props: FormProps & { onSubmit(): unknown }) {
  openDialog(<FormDialog {...props} />);
}

interface PromptProps extends FormProps {
  label: string;
  initial?: string;
  /** The user goes on from `initial`, which is otherwise selected to be typed over. */
  isPrefix?: boolean;
  placeholder?: string;
  onSubmit(text: string): unknown;
}

function Prompt({ label, initial = '', isPrefix, placeholder, onSubmit, ...form }: PromptProps) {
  const [text, setText] = useState(initial);
  return (
    <FormDialog {...form} onSubmit={() => onSubmit(text)}>
      <TextField
        autoFocus={isPrefix}
        label={label}
        placeholder={placeholder}
        value={text}
        onChange={setText}
      />
    </FormDialog>
  );
}

export function prompt(props: PromptProps) {
  openDialog(<Prompt {...props} />);
}
