import { ArrowUp, Braces, Link, Paperclip, Square, X } from 'lucide-react';
import { type ClipboardEvent, useEffect } from 'react';
import { isInterrupted } from '#shared/a2a/model';
import type { Agent } from '#shared/api/agents';
import { fail } from '#shared/problem';
import { hasScheme, parseUrl } from '#shared/url';
import { CredentialsButton, wantsCredentials } from '../auth/credentials-button';
import { runCommand } from '../shell/commands';
import { Button, IconButton } from '../ui/button';
import { JsonEditor } from '../ui/code';
import { prompt } from '../ui/dialog';
import { Checkbox } from '../ui/field';
import { pickFiles } from '../ui/files';
import { useFocusTarget } from '../ui/focus';
import { ProblemView } from '../ui/problem';
import { onSendKey } from '../ui/send-key';
import { hasContent } from './compose';
import { attach, editDraft, send, useDraft } from './drafts';
import { Options } from './options';
import { runningTurn, useChat } from './store';

export function Composer({ agent, conversationId }: { agent: Agent; conversationId?: number }) {
  const draft = useDraft(agent.id);
  const { text, files, data } = draft;
  const field = useFocusTarget<HTMLTextAreaElement>('message');
  const running = useChat((chat) => runningTurn(chat, conversationId) !== undefined);
  const awaited = useChat(({ threads, turns }) =>
    isInterrupted(turns[threads[conversationId ?? 0]?.turnIds.at(-1) ?? 0]?.reply.state),
  );

  // A refusal for want of an endpoint is out of date once there is one.
  const isCallable = agent.endpoint !== undefined;
  useEffect(() => {
    if (isCallable) return;
    return () => editDraft(agent.id, { problem: undefined });
  }, [agent.id, isCallable]);

  function submit() {
    void send(agent.id);
    field.current?.focus();
  }

  function onPaste(event: ClipboardEvent) {
    const { files: pasted, types } = event.clipboardData;
    // Office programs put a picture of the copied text beside the text itself.
    if (pasted.length === 0 || (types.includes('text/html') && types.includes('text/plain'))) return;
    event.preventDefault();
    void attach(agent.id, [...pasted]);
  }

  function askForFileUrl() {
    prompt({
      title: 'Attach a file by URL',
      description: 'The agent gets the address, and fetches the file itself.',
      label: 'File URL',
      action: 'Attach',
      onSubmit(typed) {
        const url = typed.trim();
        // `localhost:8080/a.png` and `C:\a.png` parse too, with their first word as the scheme.
        if (!parseUrl(url) || !(hasScheme(url) || /^(data|urn):/i.test(url)))
          fail('invalid-input', 'That is not a whole URL.', 'Start it with a scheme, such as https://.');
        editDraft(agent.id, { files: [...files, { kind: 'file', url }] });
      },
    });
  }

  return (
    <div className="@container mx-auto flex w-full max-w-3xl shrink-0 flex-col gap-2 px-3 pb-3">
      {draft.problem && (
        <ProblemView problem={draft.problem}>
          {wantsCredentials(draft.problem) && (
            <CredentialsButton agentId={agent.id} action="Send again" onContinue={() => send(agent.id)} />
          )}
        </ProblemView>
      )}
      <div className="rounded-xl border border-edge bg-raised shadow-xs has-[textarea:focus]:border-accent">
        {files.length > 0 && (
          <ul aria-label="Attachments" className="flex max-h-24 flex-wrap gap-1.5 overflow-y-auto px-2 pt-2">
            {files.map((file, index) => (
              <li key={index} className="flex max-w-60 items-center gap-1 rounded-md bg-hover pl-2 text-sm">
                <span className="truncate">{file.name ?? file.url}</span>
                <IconButton
                  small
                  label={`Remove attachment ${index + 1}`}
                  icon={X}
                  onClick={() => editDraft(agent.id, { files: files.toSpliced(index, 1) })}
                />
              </li>
            ))}
          </ul>
        )}
        <textarea
          ref={field}
          aria-label="Message"
          placeholder={awaited ? 'The agent is waiting. Your reply continues its task.' : 'Write a message…'}
          className="prose-lines block field-sizing-content max-h-[30vh] min-h-12 w-full resize-none px-3 pt-2.5 pb-1 outline-none"
          value={text}
          onChange={(event) => editDraft(agent.id, { text: event.target.value })}
          onKeyDown={onSendKey(submit)}
          onPaste={onPaste}
        />
        {data !== undefined && (
          <JsonEditor
            label="Data part"
            className="mx-2 h-24"
            placeholder='{"orderId": 42}'
            text={data}
            onChange={(json) => editDraft(agent.id, { data: json })}
          />
        )}
        <div className="flex flex-wrap items-center gap-y-1 p-1.5">
          <IconButton
            label="Attach files"
            icon={Paperclip}
            onClick={async () => attach(agent.id, await pickFiles({ multiple: true }))}
          />
          <IconButton label="Attach by URL" icon={Link} onClick={askForFileUrl} />
          <IconButton
            label={data === undefined ? 'Attach JSON data' : 'Remove the JSON data'}
            icon={Braces}
            aria-pressed={data !== undefined}
            onClick={() => editDraft(agent.id, { data: data === undefined ? '' : undefined })}
          />
          <Options agent={agent} form={draft.options} />
          <Checkbox
            label="Stream"
            className="mx-1.5 text-sm leading-5 font-medium text-muted"
            value={draft.stream ?? agent.card.capabilities.streaming}
            onChange={(stream) => editDraft(agent.id, { stream })}
          />
          <div className="ml-auto flex gap-1.5">
            {running && (
              <Button onClick={() => runCommand('chat.stop')}>
                <Square className="size-2.5 fill-current" /> Stop
              </Button>
            )}
            <Button
              variant="primary"
              icon={ArrowUp}
              disabled={!hasContent(draft) || draft.sending}
              onClick={submit}
            >
              Send
            </Button>
          </div>
        </div>
      </div>
    </div>
  );
}
