import { ChevronDown, Plug } from 'lucide-react';
import { toEndpoint } from '#shared/a2a/choose-endpoint';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Agent } from '#shared/api/agents';
import type { CardInterface } from '#shared/card/model';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { confirm, openDialog } from '../ui/dialog';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '../ui/menu';
import { configure } from './actions';
import { EndpointDialog } from './endpoint-dialog';
import { isInUse, nearestEndpoint } from './endpoints';

export function askForEndpoint(agent: Agent, unspoken?: CardInterface) {
  const description = unspoken
    ? `A2A Loupe does not speak ${protocolLabel(unspoken)}. Pick a binding and a version to try at this address.`
    : 'Call this agent at any address, on any binding and version, whatever its card lists.';
  const initial = (!unspoken && agent.endpoint) || nearestEndpoint(unspoken ?? agent.card.interfaces[0]);
  openDialog(
    <EndpointDialog
      title="Set the endpoint by hand"
      description={description}
      action="Use this endpoint"
      initial={initial}
      onSubmit={(endpoint) => configure(agent, { choice: { endpoint, manual: true } })}
    />,
  );
}

function choose(agent: Agent, offered: CardInterface) {
  const endpoint = toEndpoint(offered, agent.cardUrl);
  if (!endpoint) return askForEndpoint(agent, offered);
  const save = () => configure(agent, { choice: { endpoint, manual: false } });
  if (offered.source !== 'provider') return save();
  confirm({
    title: 'Call the provider’s address?',
    description: `${offered.url} is the card’s provider.url, which is usually a company’s website and not an agent. Your messages would go there.`,
    action: 'Use this address',
    onSubmit: save,
  });
}

export function InterfaceNotes({ offered }: { offered: CardInterface }) {
  return (
    <>
      {offered.tenant && <Badge>tenant {offered.tenant}</Badge>}
      {!toEndpoint(offered) && <Badge tone="warn">not supported</Badge>}
      {offered.source === 'provider' && <Badge tone="warn">provider’s address</Badge>}
    </>
  );
}

export function BindingSwitcher({ agent }: { agent: Agent }) {
  const { endpoint, settings, card } = agent;
  const label = endpoint ? protocolLabel(endpoint) : 'No endpoint';
  const manual = settings.choice?.manual === true;
  return (
    <Menu
      align="end"
      trigger={
        <Button aria-label={`Binding: ${label}`} title={endpoint?.url} className="mr-1">
          <Plug className="text-muted" />
          {label}
          {manual && <Badge tone="accent">by hand</Badge>}
          <ChevronDown className="text-muted" />
        </Button>
      }
    >
      {card.interfaces.length > 0 && <MenuLabel>Interfaces on the card</MenuLabel>}
      {card.interfaces.map((offered) => (
        <MenuItem
          key={`${offered.pointer} ${protocolLabel(offered)}`}
          detail={offered.url}
          checked={!manual && isInUse(agent, offered)}
          onSelect={() => choose(agent, offered)}
        >
          <span className="flex items-center gap-1.5">
            {protocolLabel(offered)} <InterfaceNotes offered={offered} />
          </span>
        </MenuItem>
      ))}
      {card.interfaces.length > 0 && <MenuSeparator />}
      <MenuItem detail={manual && endpoint?.url} checked={manual} onSelect={() => askForEndpoint(agent)}>
        Set by hand…
      </MenuItem>
      <MenuItem disabled={!settings.choice} onSelect={() => configure(agent, { choice: undefined })}>
        Follow the card’s preference
      </MenuItem>
    </Menu>
  );
}
