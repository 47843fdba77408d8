import { Activity, X } from 'lucide-react';
import { use, useState } from 'react';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Attempt, Candidate } from '#shared/api/agents';
import { formatDuration } from '#shared/format';
import type { Problem } from '#shared/problem';
import { sourceLabel } from '../agents/actions';
import { useAction } from '../api/action';
import { runCommand } from '../shell/commands';
import { Badge, Badges, type Tone } from '../ui/badge';
import { Button, IconButton, Spinner } from '../ui/button';
import { TextField } from '../ui/field';
import { Findings } from '../ui/findings';
import { InspectContext } from '../ui/inspect';
import { Facts, Page, Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { add, discoverUnverified, dismiss, useDiscovery } from './store';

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

function CandidateView({ candidate, offered }: { candidate: Candidate; offered: boolean }) {
  const { card, token, source, updates, findings } = candidate;
  const [name, setName] = useState('');
  const adding = useAction(() => add(token, name));
  const skills = card.skills.slice(0, 20).map((skill) => skill.name);
  return (
    <>
      <div className="overflow-hidden rounded-lg border">
        <div className="flex flex-col gap-3 p-4">
          <div className="flex items-center gap-2">
            <h2 className="truncate text-lg font-semibold">{card.name || 'Unnamed agent'}</h2>
            {card.version && (
              <span className="max-w-24 shrink-0 truncate text-sm text-muted">{card.version}</span>
            )}
            {offered && <Badge tone="warn">another agent</Badge>}
          </div>
          {card.description && (
            <p className="-mt-2 line-clamp-3 wrap-anywhere text-muted">{card.description}</p>
          )}
          <Facts
            rows={[
              ['Source', sourceLabel(source)],
              ['Provider', card.provider?.organization],
              [
                'Interfaces',
                card.interfaces.length > 0 && (
                  <Badges key="interfaces" names={card.interfaces.map(protocolLabel)} />
                ),
              ],
              ['Skills', skills.length > 0 && <Badges key="skills" names={skills} />],
            ]}
          />
        </div>
        <form
          className="flex flex-col gap-2 border-t bg-sunken px-4 py-3"
          onSubmit={(event) => {
            event.preventDefault();
            void adding.run();
          }}
        >
          <div className="flex items-end gap-2">
            <TextField
              className="flex-1"
              label="Name in this workspace"
              placeholder={updates?.name ?? card.name}
              value={name}
              onChange={setName}
            />
            <Button
              autoFocus={!offered}
              type="submit"
              variant={offered ? 'plain' : 'primary'}
              busy={adding.busy}
            >
              {offered ? 'Add this one instead' : 'Add agent'}
            </Button>
          </div>
          {updates && (
            <p className="text-sm wrap-anywhere text-muted">
              This updates “{updates.name}”, which is already here. Its chats stay.
            </p>
          )}
          {adding.problem && <ProblemView problem={adding.problem} />}
        </form>
      </div>
      <Section title="Findings" count={findings.length}>
        <Findings findings={findings} />
      </Section>
    </>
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
