import { ArrowDown, ArrowUp, Plus, X } from 'lucide-react';
import type { AgentSummary } from '#shared/api/agents';
import type { NamedMember, TeamDefinition } from '#shared/api/teams';
import { teamLimits } from '#shared/team';
import { AgentPicker } from '../agents/agent-picker';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { openDialog } from '../ui/dialog';
import { Input } from '../ui/field';

interface Props {
  team: Pick<TeamDefinition, 'mode' | 'merges'> & { members: NamedMember[] };
  onChange(members: NamedMember[]): void;
}

export function MemberList({ team: { members, mode, merges }, onChange }: Props) {
  const add = ({ id, name }: AgentSummary) => onChange([...members, { agentId: id, name, instruction: '' }]);
  const move = (member: NamedMember, to: number) =>
    onChange(members.filter((other) => other !== member).toSpliced(to, 0, member));
  return (
    <>
      <ol aria-label="Members" className="divide-y rounded-lg border empty:hidden">
        {members.map((member, index) => {
          const { name, instruction, problem } = member;
          const isLast = index === members.length - 1;
          return (
            <li key={index} className="flex items-center gap-1.5 py-1.5 pr-1.5 pl-3">
              <span className="flex w-1/3 items-center gap-2">
                <span title={name} className="truncate font-medium">
                  {name}
                </span>
                {mode === 'star' && merges && isLast && <Badge tone="accent">merges</Badge>}
                {problem && <Badge tone="bad">unusable</Badge>}
              </span>
              <Input
                aria-label={`Instruction for ${name}`}
                placeholder={mode === 'lead' ? 'When to call it (optional)' : 'Instruction (optional)'}
                className="flex-1"
                value={instruction}
                onChange={({ target }) =>
                  onChange(members.with(index, { ...member, instruction: target.value }))
                }
              />
              <IconButton
                small
                label={`Move ${name} up`}
                icon={ArrowUp}
                disabled={index === 0}
                onClick={() => move(member, index - 1)}
              />
              <IconButton
                small
                label={`Move ${name} down`}
                icon={ArrowDown}
                disabled={isLast}
                onClick={() => move(member, index + 1)}
              />
              <IconButton
                small
                label={`Remove ${name}`}
                icon={X}
                onClick={() => onChange(members.toSpliced(index, 1))}
              />
            </li>
          );
        })}
      </ol>
      <Button
        icon={Plus}
        className="self-start"
        disabled={members.length >= teamLimits.members}
        onClick={() => openDialog(<AgentPicker title="Add a member" onPick={add} />)}
      >
        Add a member
      </Button>
    </>
  );
}
