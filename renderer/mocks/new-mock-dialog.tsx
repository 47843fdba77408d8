import { useState } from 'react';
import { useQuery } from '../api/query';
import { JsonEditor } from '../ui/code';
import { FormDialog } from '../ui/dialog';
import { Field, Select, TextField } from '../ui/field';
import { createAndStart } from './actions';

const range = { offset: 0, limit: 1000 };

export function NewMockDialog() {
  const [name, setName] = useState('');
  /** `plain`, `pasted`, `gateway`, or the id of an agent. */
  const [source, setSource] = useState('plain');
  const [cardText, setCardText] = useState('');
  const [conversation, setConversation] = useState('');
  const agents = useQuery('agents.list', range).data?.items ?? [];
  const agentId = agents.find(({ id }) => id === source)?.id;
  const conversations =
    useQuery('chat.conversations', agentId ? { agentId, ...range } : undefined).data?.items ?? [];

  return (
    <FormDialog
      title="New mock"
      action="Create and start"
      onSubmit={() =>
        createAndStart({
          name,
          agentId,
          conversationId: Number(conversation) || undefined,
          cardText: source === 'pasted' ? cardText : undefined,
          gateway: source === 'gateway',
        })
      }
    >
      <TextField label="Name" placeholder="From the card" value={name} onChange={setName} />
      <Select
        label="Card"
        value={source}
        onChange={(value) => {
          setSource(value);
          setConversation('');
        }}
        options={[
          { value: 'plain', label: 'A plain card, on every binding' },
          { value: 'pasted', label: 'Pasted JSON' },
          { value: 'gateway', label: 'None: a gateway, as in Nacos' },
          ...agents.map((agent) => ({ value: agent.id, label: `The card of ${agent.name}` })),
        ]}
      />
      {source === 'pasted' && (
        <Field label="Card JSON">
          <JsonEditor label="Card JSON" className="h-48" text={cardText} onChange={setCardText} />
        </Field>
      )}
      {conversations.length > 0 && (
        <Select
          label="Answers"
          value={conversation}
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
