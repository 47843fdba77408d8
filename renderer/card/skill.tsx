import { MessageSquare } from 'lucide-react';
import type { Skill } from '#shared/card/model';
import { draftMessage } from '../chat/drafts';
import { Badges } from '../ui/badge';
import { Capped } from '../ui/capped';
import { Facts } from '../ui/layout';
import { describeRequirements } from './security';

/** A link, as it leads to the chat. As a button, an example that says "Discover" would pass for that one. */
function Example({ agentId, text }: { agentId: string; text: string }) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: the window has no addresses for an <a> to hold.
    <button
      type="button"
      role="link"
      title="Put this example in the chat"
      className="flex max-w-full items-center gap-1.5 rounded-md border px-2 py-0.75 text-sm hover:border-accent hover:text-accent"
      onClick={() => draftMessage(agentId, text)}
    >
      <MessageSquare className="size-3 text-accent" />
      <span className="truncate">{text}</span>
    </button>
  );
}

export function SkillView({ agentId, skill }: { agentId: string; skill: Skill }) {
  const facts = [
    ['Takes', skill.inputModes.join(', ')],
    ['Gives', skill.outputModes.join(', ')],
    ['Needs', describeRequirements(skill.security)],
  ] as const;
  const given = facts.filter(([, value]) => value !== '');
  return (
    <div className="flex flex-col gap-1 px-3 py-2.5 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-x-2">
        <h3 className="font-medium">{skill.name || skill.id}</h3>
        <span className="wire mr-auto text-muted">{skill.id}</span>
        <Badges names={skill.tags} />
      </div>
      {skill.description && <p className="prose-lines whitespace-pre-line text-muted">{skill.description}</p>}
      {given.length > 0 && (
        <div className="text-sm">
          <Facts rows={given} />
        </div>
      )}
      <div className="mt-1 flex flex-wrap gap-1.5 empty:hidden">
        <Capped items={skill.examples}>{(text) => <Example agentId={agentId} text={text} />}</Capped>
      </div>
    </div>
  );
}
