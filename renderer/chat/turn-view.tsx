import clsx from 'clsx';
import { Activity, Pencil, RotateCw } from 'lucide-react';
import { memo, use, useCallback, useEffect, useRef } from 'react';
import { textOf } from '#shared/a2a/model';
import { protocolLabel } from '#shared/a2a/protocol';
import {
  answerOf,
  answerText,
  type FrameRef,
  isUnconfirmed,
  type Output,
  unconfirmedWarning,
} from '#shared/a2a/reply';
import type { Turn } from '#shared/api/chat';
import { excerpt, formatDuration, plural } from '#shared/format';
import { useNavigation } from '../shell/navigation';
import { followLabels, TaskActions } from '../tasks/actions';
import { Outcome } from '../tasks/outcome';
import { Button, CopyButton, IconButton, Spinner } from '../ui/button';
import { Capped } from '../ui/capped';
import { Disclosure } from '../ui/disclosure';
import { Findings } from '../ui/findings';
import { InspectContext, type WireRef } from '../ui/inspect';
import { ProblemView } from '../ui/problem';
import { Elapsed } from '../ui/time';
import { AuthRequired, SendAgainWithCredentials } from './auth-step';
import { contentOf, draftAgain, send } from './drafts';
import { Metadata, Parts } from './parts';
import { useChat } from './store';

function FrameLink({ from: { exchangeId, frame } }: { from: FrameRef }) {
  const inspect = use(InspectContext);
  if (!exchangeId) return null;
  return (
    <IconButton
      small
      label={`Show frame ${frame + 1}`}
      icon={Activity}
      className="-my-1 opacity-0 group-hover/item:opacity-100 focus:opacity-100"
      onClick={() => inspect?.({ exchangeId, frame })}
    />
  );
}

function Progress({ turn: { agentId, reply, phase } }: { turn: Turn }) {
  const latest = reply.progress.at(-1);
  if (!latest) return null;
  const count = plural(reply.progressCount, 'progress note');
  return (
    <Disclosure
      summary={
        <span className="truncate">{(phase === 'running' && excerpt(textOf(latest.parts))) || count}</span>
      }
    >
      <div className="ml-1.5 flex flex-col gap-1 border-l pl-3 text-sm text-muted">
        {reply.progressCount > reply.progress.length && <p>The earlier notes are in the traffic.</p>}
        <Capped items={reply.progress}>
          {(note) => (
            <div className="group/item flex items-start gap-2">
              <div className="flex min-w-0 flex-col gap-1">
                <Parts verbatim agentId={agentId} parts={note.parts} />
              </div>
              <FrameLink from={note.from} />
            </div>
          )}
        </Capped>
      </div>
    </Disclosure>
  );
}

const OutputView = memo(function OutputView({ agentId, output }: { agentId: string; output: Output }) {
  return (
    <div className="group/item flex flex-col gap-2">
      {(output.name || output.description) && (
        <div className="-mb-1 flex items-center gap-2 text-sm text-muted">
          <span className="truncate font-medium">{output.name}</span>
          {output.description && <span className="shrink-10 truncate">{output.description}</span>}
          <FrameLink from={output.from} />
        </div>
      )}
      <Parts agentId={agentId} parts={output.parts} />
      <Metadata of={output} />
    </div>
  );
});

/** Nothing follows its task, which may be going on. */
function isAdrift({ phase, reply: { state } }: Turn): boolean {
  const isUnderWay = state === 'submitted' || state === 'working';
  return phase === 'unknown' || phase === 'stopped' || (phase === 'done' && isUnderWay);
}

function Footer({ turn, selected, onInspect }: { turn: Turn; selected: boolean; onInspect(): void }) {
  const running = turn.phase === 'running';
  return (
    <div className="flex items-center gap-2 text-sm whitespace-nowrap text-muted">
      {running && <Spinner />}
      <Outcome phase={turn.phase} state={turn.settledAs ?? turn.reply.state} />
      {turn.following && <span>{followLabels[turn.following]}</span>}
      <span className="truncate">{protocolLabel(turn.endpoint)}</span>
      {running ? (
        <Elapsed since={turn.startedAt} />
      ) : (
        turn.endedAt && <span>{formatDuration(turn.endedAt - turn.startedAt)}</span>
      )}
      <span className="ml-auto flex">
        <CopyButton label="Copy the answer" text={() => answerText(turn.reply)} />
        <IconButton small label="Edit and try again" icon={Pencil} onClick={() => draftAgain(turn)} />
        <IconButton small label="Show traffic" icon={Activity} aria-pressed={selected} onClick={onInspect} />
      </span>
    </div>
  );
}

export const TurnView = memo(function TurnView({ turnId, selected }: { turnId: number; selected: boolean }) {
  const turn = useChat(({ turns }) => turns[turnId]);
  const revealed = useChat(({ selection }) =>
    selection?.turnId === turnId && selection.reveal ? selection : undefined,
  );
  const element = useRef<HTMLElement>(null);
  useEffect(() => {
    if (revealed) element.current?.scrollIntoView({ block: 'start' });
  }, [revealed]);

  const inspect = useCallback(
    (at?: WireRef) => {
      useChat.setState({ selection: { turnId, at } });
      useNavigation.setState({ chatTraffic: true });
    },
    [turnId],
  );

  if (!turn) return null;
  const { agentId, message, reply, problem } = turn;
  const answer = answerOf(reply);
  const { closing } = reply;
  // A closing message that is the answer, or repeats it, is not shown twice.
  const isRemark =
    closing && !answer.some(({ parts }) => textOf(parts).trim() === textOf(closing.parts).trim());
  return (
    <InspectContext value={inspect}>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: "Show traffic" does the same from the keyboard. */}
      <article
        ref={element}
        aria-busy={turn.phase === 'running'}
        className={clsx(
          'flex scroll-mt-4 flex-col gap-2.5 rounded-lg',
          revealed && 'outline-2 outline-offset-8 outline-accent/40',
        )}
        onClick={() =>
          !selected &&
          useChat.getState().selection?.turnId !== turnId &&
          useChat.setState({ selection: { turnId } })
        }
      >
        {message.parts.length === 0 ? (
          <p className="text-sm text-muted">This task was begun elsewhere.</p>
        ) : (
          <div className="ml-auto flex max-w-[85%] flex-col gap-2 rounded-xl rounded-br-sm bg-accent-soft px-3 py-1.5">
            <Parts verbatim agentId={agentId} parts={message.parts} />
            <Metadata of={message} />
          </div>
        )}
        <Progress turn={turn} />
        <Capped items={answer} step={500}>
          {(output) => <OutputView agentId={agentId} output={output} />}
        </Capped>
        {isRemark && (
          <div className="text-sm text-muted">
            <OutputView agentId={agentId} output={closing} />
          </div>
        )}
        <Metadata of={reply} />
        {problem && (
          <ProblemView problem={problem} warning={turn.phase !== 'failed'}>
            <SendAgainWithCredentials turn={turn} />
            {turn.phase === 'failed' && message.parts.length > 0 && (
              <Button small icon={RotateCw} onClick={() => send(agentId, contentOf(turn))}>
                Retry
              </Button>
            )}
          </ProblemView>
        )}
        {turn.phase === 'done' && isUnconfirmed(reply) && (
          <ProblemView warning problem={{ message: unconfirmedWarning }} />
        )}
        {isAdrift(turn) && <TaskActions turn={turn} />}
        <AuthRequired turn={turn} />
        <Findings findings={turn.findings} />
        <Footer turn={turn} selected={selected} onInspect={() => inspect()} />
      </article>
    </InspectContext>
  );
});
