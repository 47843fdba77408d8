import { ArrowUp, Pencil, Plus, Trash2 } from 'lucide-react';
import type { FixedReply, Mock } from '#shared/api/mocks';
import { plural } from '#shared/format';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Capped } from '../ui/capped';
import { confirm, openDialog } from '../ui/dialog';
import { Page, Section } from '../ui/layout';
import { Segmented } from '../ui/tabs';
import { report } from '../ui/toast';
import { configure } from './actions';
import { ReplyDialog } from './reply-dialog';

const timings = [
  { id: 'recorded', title: 'With its timing' },
  { id: 'at-once', title: 'At once' },
] as const;

function ReplySummary({
  reply: { when, text, data, files = [], state = 'completed' },
}: {
  reply: FixedReply;
}) {
  return (
    <>
      <div className="min-w-0 flex-1">
        <p className="truncate text-sm text-muted">
          {when?.trim() ? `When it contains “${when}”` : 'Any message'}
        </p>
        <p className="truncate">{text || 'No text'}</p>
      </div>
      {data !== undefined && <Badge>data</Badge>}
      {files.length > 0 && <Badge>{plural(files.length, 'file')}</Badge>}
      {state !== 'completed' && <Badge tone="warn">{state}</Badge>}
    </>
  );
}

export function RepliesTab({ mock: { id, settings, recorded } }: { mock: Mock }) {
  const { replies, nacos } = settings;
  const save = (changed: FixedReply[]) => configure(id, { replies: changed });
  const edit = (index: number) =>
    openDialog(
      <ReplyDialog initial={replies[index]} onSave={(reply) => save(replies.toSpliced(index, 1, reply))} />,
    );
  const remove = (index: number) =>
    confirm({
      title: 'Remove this reply?',
      action: 'Remove',
      danger: true,
      onSubmit: () => save(replies.toSpliced(index, 1)),
    });
  const otherwise = recorded.length > 0 ? 'replayed' : 'echoed';

  return (
    <Page label="Replies">
      <Section
        title="Fixed replies"
        text={`The first that matches a message answers it. Any other message is ${otherwise}.`}
      >
        {nacos?.config && (
          <p className="text-warn">Replies in the Nacos config {nacos.config} take the place of these.</p>
        )}
        <ol aria-label="Fixed replies" className="divide-y rounded-lg border empty:hidden">
          {replies.map((reply, index) => (
            <li key={index} className="flex items-center gap-1.5 py-1.5 pr-1.5 pl-3">
              <ReplySummary reply={reply} />
              {index > 0 && (
                <IconButton
                  small
                  label="Move up"
                  icon={ArrowUp}
                  onClick={() => report(save(replies.toSpliced(index, 1).toSpliced(index - 1, 0, reply)))}
                />
              )}
              <IconButton small label="Edit the reply" icon={Pencil} onClick={() => edit(index)} />
              <IconButton small label="Remove the reply" icon={Trash2} onClick={() => remove(index)} />
            </li>
          ))}
        </ol>
        <Button icon={Plus} className="self-start" onClick={() => edit(replies.length)}>
          Add a reply
        </Button>
      </Section>
      <Section
        title="Recorded answers"
        count={recorded.length}
        text="A message gets the answer that the same text got, or else the next one in order."
      >
        <Segmented
          label="Replay"
          items={timings}
          value={settings.atOnce ? 'at-once' : 'recorded'}
          onChange={(timing) => report(configure(id, { atOnce: timing === 'at-once' }))}
        />
        <div className="divide-y rounded-lg border">
          <Capped items={recorded}>
            {(input) => <p className="truncate px-3 py-1.5">{input || 'A message with no text'}</p>}
          </Capped>
        </div>
      </Section>
    </Page>
  );
}
