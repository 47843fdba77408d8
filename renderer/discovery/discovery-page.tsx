import { Activity, X } from 'lucide-react';
import { use } from 'react';
import type { Attempt } from '#shared/api/agents';
import { formatDuration } from '#shared/format';
import type { Problem } from '#shared/problem';
import { runCommand } from '../shell/commands';
import { Badge, type Tone } from '../ui/badge';
import { Button, IconButton, Spinner } from '../ui/button';
import { InspectContext } from '../ui/inspect';
import { Page, Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { CandidateView } from './candidate-view';
import { discoverUnverified, dismiss, useDiscovery } from './store';

const outcomeTones: Record<Attempt['outcome'], Tone> = {
  card: 'ok',
  'other-agent': 'warn',
  'needs-credentials': 'warn',
  unreadable: 'bad',
  'no-card': 'neutral',
  failed: 'bad',
};

function AttemptRow({ attempt: { url, status, outcome, detail, ms, exchangeId } }: { attempt: Attempt }) {
  const inspect = use(InspectContext);
  return (
    <li className="flex items-center gap-3 py-1.5 pr-1.5 pl-3 text-sm">
      <span className="flex w-11 shrink-0">
        <Badge tone={outcomeTones[outcome]}>{status ?? 'failed'}</Badge>
      </span>
      <span className="wire min-w-0 flex-1 wrap-anywhere">{url}</span>
      <span className="max-w-2/5 text-right wrap-anywhere text-muted">{detail}</span>
      <span className="w-12 shrink-0 text-right text-muted tabular-nums">{formatDuration(ms)}</span>
      <IconButton
        small
        label="Show the exchange"
        icon={Activity}
        disabled={!exchangeId}
        onClick={() => exchangeId && inspect?.({ exchangeId })}
      />
    </li>
  );
}

function NextStep({ problem }: { problem: Problem }) {
  return (
    <ProblemView
      problem={problem}
      warning={problem.code === 'other-agent' || problem.code === 'needs-credentials'}
    >
      {problem.code === 'needs-credentials' && (
        <Button small onClick={() => useDiscovery.setState({ headersOpen: true })}>
          Enter credentials
        </Button>
      )}
      {problem.code === 'tls' && (
        <Button small onClick={discoverUnverified}>
          Skip TLS verification for this agent
        </Button>
      )}
      {(problem.code === 'no-card' || problem.code === 'other-agent') && (
        <Button small onClick={() => runCommand('agent.addEndpoint')}>
          Call it with no card…
        </Button>
      )}
    </ProblemView>
  );
}

export function DiscoveryPage() {
  const { subject, jobId, preview, unverifiedUrl } = useDiscovery();
  const { attempts, candidate, problem } = preview;
  return (
    <>
      <div className="flex h-11 shrink-0 items-center gap-2.5 border-b pr-2 pl-4">
        <h1 className="shrink-0 text-lg font-semibold">New agent</h1>
        <span className="truncate text-muted">{subject}</span>
        {unverifiedUrl === subject && <Badge tone="warn">TLS not verified</Badge>}
        <IconButton className="ml-auto" label="Close the preview" icon={X} onClick={dismiss} />
      </div>
      <Page label="Preview">
        {jobId && (
          <div
            role="status"
            className="flex items-center gap-2.5 rounded-lg border py-2 pr-2 pl-3 text-muted"
          >
            <Spinner /> Looking for the card…
            <Button className="ml-auto" onClick={dismiss}>
              Cancel
            </Button>
          </div>
        )}
        {problem && <NextStep problem={problem} />}
        {candidate && (
          <CandidateView key={candidate.token} candidate={candidate} offered={problem !== undefined} />
        )}
        <Section title="Addresses tried" count={attempts.length}>
          <ul aria-label="Addresses tried" className="divide-y rounded-lg border">
            {attempts.map((attempt) => (
              <AttemptRow key={attempt.url} attempt={attempt} />
            ))}
          </ul>
        </Section>
      </Page>
    </>
  );
}
