import { useState } from 'react';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Candidate } from '#shared/api/agents';
import { sourceLabel } from '../agents/source';
import { useAction } from '../api/action';
import { Badge, Badges } from '../ui/badge';
import { Button } from '../ui/button';
import { TextField } from '../ui/field';
import { Findings } from '../ui/findings';
import { Form } from '../ui/form';
import { Facts, Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { add } from './store';

export function CandidateView({ candidate, offered }: { candidate: Candidate; offered: boolean }) {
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
        <Form className="flex flex-col gap-2 border-t bg-sunken px-4 py-3" onSubmit={adding.run}>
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
        </Form>
      </div>
      <Section title="Findings" count={findings.length}>
        <Findings findings={findings} />
      </Section>
    </>
  );
}
