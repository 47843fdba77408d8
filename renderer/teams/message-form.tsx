import { type LucideIcon, Paperclip, X } from 'lucide-react';
import type { Part } from '#shared/a2a/model';
import { limits } from '#shared/limits';
import { useAction } from '../api/action';
import { compose, defaultOptions, hasContent } from '../chat/compose';
import { Button, IconButton } from '../ui/button';
import { pickAttachments } from '../ui/files';
import { Form } from '../ui/form';
import { ProblemView } from '../ui/problem';
import { onSendKey } from '../ui/send-key';
import { report } from '../ui/toast';
import { keepDraft, useTeams } from './store';

interface Props {
  /** What is typed is kept under this name while the form is out of view. */
  id: string;
  label: string;
  action: string;
  icon?: LucideIcon;
  initial?: string;
  onSubmit(parts: Part[]): Promise<unknown>;
}

/** A text and its files, for a team's request or for the answer to a member. */
export function MessageForm({ id, label, action, icon, initial = '', onSubmit }: Props) {
  const content = useTeams(({ drafts }) => drafts[id]) ?? { text: initial, files: [] };
  const { text, files } = content;
  const sending = useAction(() => onSubmit(compose(content, defaultOptions).draft.parts));

  async function attach() {
    const picked = await pickAttachments(limits.attachmentBytes);
    const added = picked.map((file) => ({ kind: 'file' as const, ...file }));
    keepDraft(id, { text, files: [...files, ...added] });
  }

  function submit() {
    if (hasContent(content)) void sending.run();
  }

  return (
    <Form className="flex flex-col gap-2" onSubmit={submit}>
      <div className="flex flex-wrap items-end gap-1.5 rounded-lg border border-edge bg-raised p-1.5 shadow-xs has-[textarea:focus]:border-accent">
        <textarea
          aria-label={label}
          placeholder={`${label}…`}
          rows={1}
          value={text}
          className="field-sizing-content max-h-32 min-w-40 flex-1 resize-none px-1.5 py-1 outline-none"
          onChange={(event) => keepDraft(id, { files, text: event.target.value })}
          onKeyDown={onSendKey(submit)}
        />
        {files.map(({ name }, index) => (
          <Button
            key={index}
            icon={X}
            aria-label={`Remove ${name}`}
            onClick={() => keepDraft(id, { text, files: files.toSpliced(index, 1) })}
          >
            <span className="max-w-40 truncate font-normal">{name}</span>
          </Button>
        ))}
        <IconButton label="Attach files" icon={Paperclip} onClick={() => report(attach())} />
        <Button
          type="submit"
          variant="primary"
          icon={icon}
          busy={sending.busy}
          disabled={!hasContent(content)}
        >
          {action}
        </Button>
      </div>
      {sending.problem && <ProblemView problem={sending.problem} />}
    </Form>
  );
}
