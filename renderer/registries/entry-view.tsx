import { protocolLabel } from '#shared/a2a/protocol';
import type { Entry } from '#shared/api/registries';
import { useQuery } from '../api/query';
import { goToAgent } from '../shell/navigation';
import { Badge, Badges } from '../ui/badge';
import { Button } from '../ui/button';
import { Capped } from '../ui/capped';
import { Findings } from '../ui/findings';
import { Facts, Page, Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { Pending } from '../ui/states';
import { report } from '../ui/toast';
import { InstanceList } from './instance-list';
import { cardLabels, listingLabels } from './labels';
import { addEntries } from './store';

export function Disagreements({ entry: { findings } }: { entry: Entry }) {
  return (
    <Section title="Disagreements" count={findings.length}>
      <Findings findings={findings} />
    </Section>
  );
}

function EntryProblem({ entry: { problem, health, cardFrom } }: { entry: Entry }) {
  if (!problem) return null;
  const isFallback = health !== 'down' && cardFrom === 'registry';
  return (
    <ProblemView
      warning={health !== 'down'}
      problem={isFallback ? { ...problem, hint: 'The card in Nacos stands in.' } : problem}
    />
  );
}

export function Versions({ entry: { versions } }: { entry: Entry }) {
  return (
    <Section title="Versions in Nacos" count={versions.length}>
      <div className="divide-y rounded-lg border">
        <Capped items={versions}>
          {({ version, latest, endpoints }) => (
            <div className="px-3 py-2 wrap-anywhere">
              <span className="font-medium">{version}</span> {latest && <Badge tone="accent">Latest</Badge>}
              <p className="wire whitespace-pre-line text-muted">{endpoints.join('\n')}</p>
            </div>
          )}
        </Capped>
      </div>
    </Section>
  );
}

export function EntryView({ entryKey }: { entryKey: string }) {
  const { data: entry, problem } = useQuery('registries.entry', { key: entryKey }, ['scan', 'agents']);
  if (!entry || problem) return <Pending problem={problem} />;
  const { name, description, source, endpoint, agentId, tags, cardFrom, cardUrl } = entry;
  return (
    <Page label="Scan result">
      <div className="flex items-start justify-between gap-4">
        <div className="min-w-0 wrap-anywhere">
          <h2 className="text-lg font-semibold">{name}</h2>
          <p className="text-muted">{description}</p>
        </div>
        {agentId ? (
          <Button onClick={() => goToAgent(agentId, 'chat')}>Open chat</Button>
        ) : (
          <Button
            disabled={!endpoint && cardFrom === 'metadata'}
            onClick={() => report(addEntries([entryKey]))}
          >
            Add
          </Button>
        )}
      </div>
      <EntryProblem entry={entry} />
      <Facts
        rows={[
          [listingLabels[source.listing], [source.namespace, source.group, source.name].join(' / ')],
          [
            'Described by',
            endpoint && (cardUrl ? `${cardLabels[cardFrom]} at ${cardUrl}` : cardLabels[cardFrom]),
          ],
          ['Endpoint', endpoint && `${endpoint.url} (${protocolLabel(endpoint)})`],
          ['Tags', tags.length > 0 && <Badges names={tags.slice(0, 50)} />],
        ]}
      />
      <Disagreements entry={entry} />
      <Section title="Instances" count={entry.instances.length}>
        <InstanceList entry={entry} />
      </Section>
      <Versions entry={entry} />
    </Page>
  );
}
