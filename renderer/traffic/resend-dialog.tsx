import { Send, Square } from 'lucide-react';
import { type ComponentType, useMemo, useState } from 'react';
import type { RequestDraft } from '#shared/api/traffic';
import { useAction } from '../api/action';
import { call, newId } from '../api/client';
import { cancelJob } from '../api/jobs';
import { useQuery } from '../api/query';
import { onWorkspaceChange } from '../shell/navigation';
import { Button } from '../ui/button';
import { JsonEditor } from '../ui/code';
import { Dialog } from '../ui/dialog';
import { Checkbox, Field, TextField } from '../ui/field';
import { Form } from '../ui/form';
import type { WireRef } from '../ui/inspect';
import { ProblemView } from '../ui/problem';
import { Empty, Pending } from '../ui/states';

interface Props {
  exchangeId: number;
  /** Shows the new exchange. It is passed in, because that view is also what opens this dialog. */
  View: ComponentType<{ at: WireRef }>;
}

/** Closing the dialog leaves a stream running, and its exchange can still stop it. */
const jobs = new Map<number, string>();
onWorkspaceChange(() => jobs.clear());

export function StopResend({ exchangeId }: { exchangeId: number }) {
  const jobId = jobs.get(exchangeId);
  if (!jobId) return null;
  return (
    <Button small icon={Square} onClick={() => cancelJob(jobId)}>
      Stop
    </Button>
  );
}

function Editor({ exchangeId, View, initial }: Props & { initial: RequestDraft }) {
  const [draft, setDraft] = useState(initial);
  const [sentId, setSentId] = useState<number>();
  const at = useMemo(() => (sentId ? { exchangeId: sentId } : undefined), [sentId]);
  const edit = (change: Partial<RequestDraft>) => setDraft((last) => ({ ...last, ...change }));
  const isGrpc = initial.method === 'GRPC';
  const send = useAction(async () => {
    const jobId = newId();
    const sent = await call('traffic.resend', { exchangeId, draft, jobId });
    jobs.set(sent.exchangeId, jobId);
    setSentId(sent.exchangeId);
  });

  return (
    <div className="mt-2.5 flex min-h-0 flex-1 border-t">
      <Form className="flex w-1/2 flex-col gap-3 overflow-y-auto border-r p-4" onSubmit={send.run}>
        <div className="flex gap-2">
          <TextField
            label="Method"
            className="w-20"
            disabled={isGrpc}
            value={draft.method}
            onChange={(method) => edit({ method })}
          />
          <TextField label="URL" className="flex-1" value={draft.url} onChange={(url) => edit({ url })} />
        </div>
        <Field
          label="Headers"
          className="shrink-0"
          hint={
            initial.headers.includes('********') &&
            'Asterisks stand for a saved credential, which goes only to its own origin. Delete the line to send without it.'
          }
        >
          <JsonEditor
            plain
            label="Headers"
            className="h-28"
            text={draft.headers}
            onChange={(headers) => edit({ headers })}
          />
        </Field>
        <Field label={isGrpc ? 'Message' : 'Body'} className="min-h-32 flex-1">
          <JsonEditor
            label="Body"
            className="min-h-0 flex-1"
            plain={draft.encoding === 'base64'}
            text={draft.body}
            onChange={(body) => edit({ body })}
          />
        </Field>
        {send.problem && <ProblemView problem={send.problem} />}
        <div className="flex items-center justify-between gap-2">
          <Checkbox
            label="This is base64: send its bytes"
            value={draft.encoding === 'base64'}
            onChange={(isBase64) => edit({ encoding: isBase64 ? 'base64' : 'text' })}
          />
          <Button type="submit" variant="primary" busy={send.busy}>
            Resend
          </Button>
        </div>
      </Form>
      <div className="flex w-1/2 flex-col">
        {at ? (
          <View at={at} />
        ) : (
          <Empty
            icon={Send}
            title="Not sent yet"
            text="The request goes out as you wrote it, valid or not. The agent may act on it again."
          />
        )}
      </div>
    </div>
  );
}

export function ResendDialog({ exchangeId, View }: Props) {
  const { data, problem } = useQuery('traffic.draft', { exchangeId });
  return (
    <Dialog title="Edit and resend" className="h-[76vh] w-300">
      {data ? <Editor exchangeId={exchangeId} View={View} initial={data} /> : <Pending problem={problem} />}
    </Dialog>
  );
}
