import { useId } from 'react';
import type { Agent } from '#shared/api/agents';
import { call } from '../api/client';
import { describeRequirements } from '../card/security';
import { Capped } from '../ui/capped';
import { Facts, Section } from '../ui/layout';
import { report } from '../ui/toast';

/** The card's alternatives. Sending nothing is always one, to see how the agent takes it. */
export function Requirements({ agent, inForce }: { agent: Agent; inForce?: string[] }) {
  const group = useId();
  const { security, securitySchemes } = agent.card;
  if (security.length === 0) return null;
  const isOpen = security.some((each) => each.length === 0);
  return (
    <Section title="Sign in with" text="Any one of these will do. Every scheme in it must be filled.">
      <div role="radiogroup" aria-label="Sign in with" className="flex flex-col gap-1">
        <Capped items={[...security.filter((each) => each.length > 0), []]}>
          {(alternative) => {
            const requirement = alternative.map(({ scheme }) => scheme);
            const undeclared = requirement.filter(
              (name) => !securitySchemes.some((each) => each.name === name),
            );
            return (
              <label className="flex w-fit items-start gap-2 wrap-anywhere">
                <input
                  type="radio"
                  name={group}
                  className="mt-0.75 size-3.5 shrink-0 accent-primary outline-offset-2"
                  disabled={undeclared.length > 0}
                  checked={requirement.toSorted().join() === inForce?.toSorted().join()}
                  onChange={() => report(call('auth.choose', { agentId: agent.id, requirement }))}
                />
                <span>
                  {describeRequirements([alternative])}
                  {requirement.length === 0 && !isOpen && (
                    <span className="text-muted">, to see how the agent refuses</span>
                  )}
                  {undeclared.length > 0 && (
                    <span className="ml-2 text-bad">
                      The card does not declare {undeclared.join(' or ')}.
                    </span>
                  )}
                </span>
              </label>
            );
          }}
        </Capped>
      </div>
    </Section>
  );
}

export function SkillRequirements({ agent }: { agent: Agent }) {
  const skills = agent.card.skills.filter(({ security }) => security.length > 0);
  return (
    <Section title="Skills with their own requirements" count={skills.length}>
      <Facts rows={skills.map(({ id, name, security }) => [name || id, describeRequirements(security)])} />
    </Section>
  );
}
