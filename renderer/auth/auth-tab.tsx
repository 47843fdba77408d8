import type { Agent } from '#shared/api/agents';
import { call } from '../api/client';
import { Checkbox } from '../ui/field';
import { Page, Section } from '../ui/layout';
import { Pending } from '../ui/states';
import { report } from '../ui/toast';
import { CredentialForms, useAuthStatus } from './credential-forms';
import { ExtendedCardSection } from './extended-card';
import { SkillRequirements } from './requirements';

export function AuthTab({ agent }: { agent: Agent }) {
  const { data: status, problem } = useAuthStatus(agent.id);
  if (!status) return <Pending problem={problem} />;
  return (
    <Page label="Auth">
      <CredentialForms agent={agent} status={status} />
      <SkillRequirements agent={agent} />
      <hr />
      {agent.source.kind === 'url' && (
        <Section title="Public card">
          <Checkbox
            label="Also use these credentials to fetch the card"
            value={status.forCard}
            onChange={(forCard) => report(call('auth.useForCard', { agentId: agent.id, forCard }))}
          />
        </Section>
      )}
      <ExtendedCardSection agent={agent} />
    </Page>
  );
}
