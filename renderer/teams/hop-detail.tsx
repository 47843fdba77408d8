import { MessageSquare, RefreshCw, RotateCcw } from 'lucide-react';
import { type ReactNode, use, useEffect } from 'react';
import type { Part } from '#shared/a2a/model';
import { answerOf, isUnconfirmed, unconfirmedWarning } from '#shared/a2a/reply';
import type { Turn } from '#shared/api/chat';
import { type Hop, isOverlooked, nameOf, openHops, type Run } from '#shared/team';
import { call } from '../api/client';
import { CredentialsButton, WaitingForCredentials, wantsCredentials } from '../auth/credentials-button';
import { Parts } from '../chat/parts';
import { openTurn, readTurns, useChat } from '../chat/store';
import { Button } from '../ui/button';
import { Capped } from '../ui/capped';
import { confirm } from '../ui/dialog';
import { Findings } from '../ui/findings';
import { InspectContext } from '../ui/inspect';
import { ProblemView } from '../ui/problem';
import { report } from '../ui/toast';
import { MessageForm } from './message-form';
import { keepDraft } from './store';

export function Labelled({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div className="flex gap-3">
      <span className="w-16 shrink-0 text-sm/5 text-muted">{label}</span>
      <div className="flex min-w-0 flex-1 flex-col gap-2">{children}</div>
    </div>
  );
}

export function ExchangeButton({ exchangeId }: { exchangeId?: number }) {
  const inspect = use(InspectContext);
  if (!exchangeId) return null;
  return (
    <Button small onClick={() => inspect?.({ exchangeId })}>
      Show traffic
    </Button>
  );
}

function Exchange({ turnId }: { turnId: number }) {
  const turn = useChat(({ turns }) => turns[turnId]);
  if (!turn) return null;
  const { agentId, message, reply, findings, phase } = turn;
  const answer = answerOf(reply);
  return (
    <>
      <Labelled label="Sent">
        <Parts verbatim agentId={agentId} parts={message.parts} />
      </Labelled>
      {answer.length > 0 && (
        <Labelled label="Received">
          <Capped items={answer}>{({ parts }) => <Parts agentId={agentId} parts={parts} />}</Capped>
        </Labelled>
      )}
      {phase === 'done' && isUnconfirmed(reply) && (
        <ProblemView warning problem={{ message: unconfirmedWarning }} />
      )}
      <Findings findings={findings} />
    </>
  );
}

interface Props {
  run: Run;
  hop: Hop;
}

function AnswerForm({ run, hop, turn }: Props & { turn?: Turn }) {
  const index = run.hops.indexOf(hop);
  const id = `answer ${run.id} ${index}`;

  async function answer(parts: Part[]) {
    await call('teams.answer', { runId: run.id, hop: index, parts });
    keepDraft(id, undefined);
  }

  if (turn?.reply.state !== 'auth-required')
    return (
      <MessageForm id={id} label={`Your answer to ${nameOf(run, hop)}`} action="Answer" onSubmit={answer} />
    );
  return (
    <WaitingForCredentials agentId={turn.agentId} onContinue={(text) => answer([{ kind: 'text', text }])} />
  );
}

function NextSteps({ run, hop }: Props) {
  const place = { runId: run.id, hop: run.hops.indexOf(hop) };
  const retry = () => call('teams.retry', place);
  const agentId = run.team.members[hop.member]?.agentId;

  function askToRepeat() {
    confirm({
      title: 'Send this hop again?',
      description: `${nameOf(run, hop)} may have begun or done the work already, and would then do it twice.`,
      action: 'Send again',
      onSubmit: retry,
    });
  }

  const mayRepeatWork = hop.state === 'unknown' || hop.state === 'waiting';
  return (
    <>
      {hop.state === 'unknown' && hop.turnIds.length > 0 && (
        <Button small icon={RefreshCw} onClick={() => report(call('teams.rejoin', place))}>
          Ask the agent
        </Button>
      )}
      <Button small icon={RotateCcw} onClick={mayRepeatWork ? askToRepeat : () => report(retry())}>
        {mayRepeatWork ? 'Send again…' : 'Retry this hop'}
      </Button>
      {agentId && wantsCredentials(hop.problem) && (
        <CredentialsButton agentId={agentId} action="Retry this hop" onContinue={retry} />
      )}
    </>
  );
}

export function needsUser(run: Run, hop: Hop): boolean {
  return hop.state !== 'running' && openHops(run).includes(hop);
}

/** What was said, as it streams in, and what the user can do about it. */
export function HopDetail({ run, hop }: Props) {
  const { conversationId, turnIds, problem, state } = hop;
  const turnId = turnIds.at(-1);
  const turn = useChat(({ turns }) => turns[turnId ?? 0]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new turn or state is the sign to read again
  useEffect(() => {
    if (conversationId) void readTurns(conversationId);
  }, [conversationId, turnId, state]);

  return (
    <>
      {hop.url && (
        <Labelled label="Endpoint">
          <span className="wire leading-5 wrap-anywhere">{hop.url}</span>
        </Labelled>
      )}
      {turnIds.map((id) => (
        <Exchange key={id} turnId={id} />
      ))}
      {problem && <ProblemView problem={problem} warning={state === 'unknown'} />}
      {state === 'waiting' && needsUser(run, hop) && <AnswerForm {...{ run, hop, turn }} />}
      <div className="flex flex-wrap gap-1.5">
        {(needsUser(run, hop) || isOverlooked(run, hop)) && <NextSteps run={run} hop={hop} />}
        {turn && (
          <Button small icon={MessageSquare} onClick={() => openTurn(turn)}>
            Open the conversation
          </Button>
        )}
        {!problem?.exchangeId && <ExchangeButton exchangeId={turn?.exchangeIds[0]} />}
      </div>
    </>
  );
}
