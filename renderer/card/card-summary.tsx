import { Check, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Agent } from '#shared/api/agents';
import type { Capabilities, Extension } from '#shared/card/model';
import type { Finding } from '#shared/finding';
import { InterfaceNotes } from '../agents/binding-switcher';
import { isInUse } from '../agents/endpoints';
import { sourceLabel } from '../agents/source';
import { Badge, Badges } from '../ui/badge';
import { Capped } from '../ui/capped';
import { Findings } from '../ui/findings';
import { JsonBlock } from '../ui/json-block';
import { Facts, Page, Section } from '../ui/layout';
import { Link } from '../ui/link';
import { ProblemView } from '../ui/problem';
import { formatTime } from '../ui/time';
import { describeRequirements, SchemeView } from './security';
import { SignatureSection } from './signature';
import { SkillView } from './skill';
import { WaiverButton } from './waiver';

function ListSection<Item>({
  title,
  text,
  items,
  children,
}: {
  title: string;
  text?: string;
  items: Item[];
  children(item: Item): ReactNode;
}) {
  return (
    <Section title={title} text={text} count={items.length}>
      <div className="divide-y rounded-lg border">
        <Capped items={items}>{children}</Capped>
      </div>
    </Section>
  );
}

function CapabilityList({ capabilities }: { capabilities: Capabilities }) {
  const all = [
    ['Streaming', capabilities.streaming],
    ['Push notifications', capabilities.pushNotifications],
    ['Extended card', capabilities.extendedAgentCard],
  ] as const;
  return (
    <span className="flex flex-wrap gap-x-3">
      {all.map(([name, offered]) => (
        <span
          key={name}
          className={offered ? 'flex items-center gap-1' : 'flex items-center gap-1 text-muted'}
        >
          {offered ? (
            <Check role="img" aria-label="Has" className="text-ok" />
          ) : (
            <Minus role="img" aria-label="Lacks" />
          )}
          {name}
        </span>
      ))}
    </span>
  );
}

function ExtensionView({ extension: { uri, required, description, params } }: { extension: Extension }) {
  return (
    <div className="flex flex-col gap-1 px-3 py-2 wrap-anywhere">
      <p className="wire">
        {uri} {required && <Badge tone="warn">required</Badge>}
      </p>
      {description && <p className="text-muted">{description}</p>}
      {params && <JsonBlock label="Parameters" value={params} />}
    </div>
  );
}

function Overview({ agent }: { agent: Agent }) {
  const { card } = agent;
  const { provider, documentationUrl, inputModes, outputModes } = card;
  return (
    <Facts
      rows={[
        ['Name on the card', card.name !== agent.name && card.name],
        [
          'Provider',
          provider && (
            <Link key="provider" href={provider.url}>
              {provider.organization ?? provider.url}
            </Link>
          ),
        ],
        ['Documentation', documentationUrl && <Link key="documentation" href={documentationUrl} />],
        ['Id', card.declaredId],
        ['Card format', `A2A ${card.protocolVersion}`],
        ['Capabilities', <CapabilityList key="capabilities" capabilities={card.capabilities} />],
        ['Input modes', inputModes.length > 0 && <Badges key="input" names={inputModes} />],
        ['Output modes', outputModes.length > 0 && <Badges key="output" names={outputModes} />],
        ['Credentials', describeRequirements(card.security) || 'None required'],
        ['Source', sourceLabel(agent.source)],
        ['Last read', formatTime(agent.refreshedAt)],
      ]}
    />
  );
}

export function CardSummary({ agent, onLocate }: { agent: Agent; onLocate(pointer: string): void }) {
  const { card, findings, refreshProblem } = agent;
  const faults = findings.filter(({ level, waived }) => level !== 'info' && !waived);
  const notes = findings.filter(({ level, waived }) => level === 'info' && !waived);
  const waived = findings.filter((finding) => finding.waived);
  const listed = { onLocate, action: (finding: Finding) => <WaiverButton agent={agent} finding={finding} /> };
  return (
    <Page label="Card">
      {refreshProblem && (
        <ProblemView
          warning
          problem={{
            ...refreshProblem,
            message: `The refresh failed, so this is the last good card. ${refreshProblem.message}`,
          }}
        />
      )}
      <div className="flex flex-col gap-4">
        {card.description && (
          <p className="prose-lines leading-relaxed wrap-anywhere whitespace-pre-line">{card.description}</p>
        )}
        <Overview agent={agent} />
      </div>
      <Section title="Findings" count={faults.length}>
        <Findings findings={faults} {...listed} />
      </Section>
      <Section title="Waived" count={waived.length}>
        <Findings findings={waived} {...listed} />
      </Section>
      <SignatureSection agent={agent} />
      <ListSection title="Skills" items={card.skills}>
        {(skill) => <SkillView agentId={agent.id} skill={skill} />}
      </ListSection>
      <ListSection title="Interfaces" items={card.interfaces}>
        {(offered) => (
          <div className="flex flex-wrap items-center gap-x-2 px-3 py-1.5">
            <span className="min-w-28 font-medium wrap-anywhere">{protocolLabel(offered)}</span>
            <span className="wire mr-auto wrap-anywhere text-muted">{offered.url}</span>
            <InterfaceNotes offered={offered} />
            {isInUse(agent, offered) && <Badge tone="accent">in use</Badge>}
          </div>
        )}
      </ListSection>
      <ListSection title="Security schemes" items={card.securitySchemes}>
        {(scheme) => <SchemeView scheme={scheme} />}
      </ListSection>
      <ListSection title="Extensions" items={card.extensions}>
        {(extension) => <ExtensionView extension={extension} />}
      </ListSection>
      {Object.keys(card.capabilities.other).length > 0 && (
        <JsonBlock label="Other capabilities" value={card.capabilities.other} />
      )}
      {card.metadata && <JsonBlock label="Metadata" value={card.metadata} />}
      <Section title="Notes" count={notes.length}>
        <Findings findings={notes} {...listed} />
      </Section>
    </Page>
  );
}
