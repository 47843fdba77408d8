import { useState } from 'react';
import type { Agent } from '#shared/api/agents';
import type { ExtendedCard } from '#shared/api/auth';
import { useAction } from '../api/action';
import { call, newId } from '../api/client';
import { cancelJob } from '../api/jobs';
import { Button } from '../ui/button';
import { JsonBlock } from '../ui/json-block';
import { Facts, Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';

export function ExtendedCardSection({ agent }: { agent: Agent }) {
  const [card, setCard] = useState<ExtendedCard>();
  const [jobId] = useState(newId);
  const { run, busy, problem } = useAction(async () => {
    setCard(undefined);
    setCard(await call('auth.extendedCard', { agentId: agent.id, jobId }));
  });
  const isOffered = agent.card.capabilities.extendedAgentCard;
  return (
    <Section
      title="Extended card"
      text={isOffered ? 'The agent shows more to callers that it knows.' : 'The card does not offer one.'}
    >
      <div className="flex gap-2">
        <Button busy={busy} onClick={() => run()}>
          {isOffered ? 'Fetch and compare' : 'Ask for it anyway'}
        </Button>
        {busy && <Button onClick={() => cancelJob(jobId)}>Cancel</Button>}
      </div>
      {problem && problem.code !== 'cancelled' && <ProblemView problem={problem} />}
      {card?.changes.length === 0 && <p className="text-muted">It says the same as the public card.</p>}
      {card && <Facts rows={card.changes.map(({ impact, message }) => [impact, message])} />}
      {card && <JsonBlock label="Extended card" value={JSON.parse(card.text)} />}
    </Section>
  );
}
