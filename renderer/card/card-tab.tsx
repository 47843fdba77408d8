import { Activity, FileJson } from 'lucide-react';
import { use, useMemo, useState } from 'react';
import type { Agent } from '#shared/api/agents';
import { runCommand } from '../shell/commands';
import { goToAgent } from '../shell/navigation';
import { WireView } from '../traffic/wire-view';
import { Afterwards } from '../ui/afterwards';
import { Button, IconButton } from '../ui/button';
import { InspectContext } from '../ui/inspect';
import { Split } from '../ui/split';
import { Empty } from '../ui/states';
import { CardSummary } from './card-summary';

export function CardTab({ agent }: { agent: Agent }) {
  const { cardText, cardExchangeId: exchangeId } = agent;
  const inspect = use(InspectContext);
  const [highlight, setHighlight] = useState<{ pointer: string }>();
  const data = useMemo(() => ({ text: cardText, size: new Blob([cardText ?? '']).size }), [cardText]);

  if (cardText === undefined && agent.source.kind === 'url') {
    return (
      <Empty
        icon={FileJson}
        title="Its card has not been read yet"
        text="The address is kept, and every refresh looks for the card again. Headers for it go under Settings."
      >
        <Button onClick={() => runCommand('agent.refresh')}>Try again</Button>
      </Empty>
    );
  }
  if (cardText === undefined) {
    return (
      <Empty
        icon={FileJson}
        title="This agent has no card"
        text="It was added by its endpoint alone, and you can still talk to it."
      >
        <Button onClick={() => goToAgent(agent.id, 'chat')}>Start a conversation</Button>
      </Empty>
    );
  }
  return (
    <Split
      id="card"
      size="56%"
      first={<CardSummary agent={agent} onLocate={(pointer) => setHighlight({ pointer })} />}
      second={
        <Afterwards length={cardText.length}>
          <WireView title="Card JSON" fileName="agent-card.json" data={data} highlight={highlight}>
            {exchangeId && (
              <IconButton
                small
                label="Show the exchange"
                icon={Activity}
                onClick={() => inspect?.({ exchangeId })}
              />
            )}
          </WireView>
        </Afterwards>
      }
    />
  );
}
