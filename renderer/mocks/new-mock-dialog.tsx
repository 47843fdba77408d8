import { useState } from 'react';
import { formatCount } from '#shared/format';
import { fail } from '#shared/problem';
import { useQuery } from '../api/query';
import { JsonEditor } from '../ui/code';
import { FormDialog } from '../ui/dialog';
import { Field, Select, TextField } from '../ui/field';
import { createAndStart } from './actions';

const range = { offset: 0, limit: 1000 };
const agentsOffered = 50;
const noAgent = [{ value: '', label: 'No saved agent matches' }];

type Source = 'plain' | 'saved' | 'pasted' | 'gateway';

export function NewMockDialog() {
  const [name, setName] = useState('');
  const [source, setSource] = useState<Source>('plain');
  const [cardText, setCardText] = useState('');
  const [conversation, setConversation] = useState('');
  const [query, setQuery] = useState('');
  const [chosenId, setChosenId] = useState<string>();
  const saved = useQuery('agents.list', { query, offset: 0, limit: agentsOffered });
  const agents = saved.data?.items ?? [];
  const total = saved.data?.total ?? 0;
  const agent = agents.find(({ id }) => id === chosenId) ?? agents[0];
  const agentId = source === 'saved' ? agent?.id : undefined;
  const conversations =
    useQuery('chat.conversations', agentId ? { agentId, ...range } : undefined).data?.items ?? [];
  const conversationId = conversations.find(({ id }) => String(id) === conversation)?.id;

  function create() {
    if (source === 'saved' && !agent) fail('invalid-input', 'No agent is chosen.', 'Choose another card.');
    return createAndStart({
      name,
      agentId,
      conversationId,
      cardText: source === 'pasted' ? cardText : undefined,
      gateway: source === 'gateway',
    });
  }

  return (
    <FormDialog title="New mock" action="Create and start" onSubmit={create}>
      <TextField label="Name" placeholder="From the card" value={name} onChange={setName} />
      <Select<Source>
        label="Card"
        value={source}
        onChange={setSource}
        options={[
          { value: 'plain', label: 'A plain card, on every binding' },
          { value: 'saved', label: 'The card of a saved agent' },
          { value: 'pasted', label: 'Pasted JSON' },
          { value: 'gateway', label: 'None: a gateway, as in Nacos' },
        ]}
      />
      {source === 'saved' && (
        <div className="grid grid-cols-2 gap-3">
          <TextField
            label="Find an agent"
            placeholder="Name, skill or tag"
            value={query}
            onChange={setQuery}
          />
          <Select
            label="Agent"
            hint={total > agentsOffered && `The first ${agentsOffered} of ${formatCount(total)}.`}
            value={agent?.id ?? ''}
            onChange={setChosenId}
            options={agent ? agents.map(({ id, name }) => ({ value: id, label: name })) : noAgent}
          />
        </div>
      )}
      {source === 'pasted' && (
        <Field label="Card JSON">
          <JsonEditor label="Card JSON" className="h-48" text={cardText} onChange={setCardText} />
        </Field>
      )}
      {conversations.length > 0 && (
        <Select
          label="Answers"
          value={String(conversationId ?? '')}
          onChange={setConversation}
          options={[
            { value: '', label: 'Echo each message' },
            ...conversations.map(({ id, title }) => ({ value: String(id), label: `Replay “${title}”` })),
          ]}
        />
      )}
    </FormDialog>
  );
}
