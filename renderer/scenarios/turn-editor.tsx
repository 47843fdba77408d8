import { Plus, Trash2, X } from 'lucide-react';
import { taskStates } from '#shared/a2a/model';
import type { Expectation } from '#shared/api/scenarios';
import { Button, IconButton } from '../ui/button';
import { Disclosure } from '../ui/disclosure';
import { Checkbox, Input, Select } from '../ui/field';
import { Menu, MenuItem } from '../ui/menu';
import { TextArea } from '../ui/text-area';
import { blankExpectation, type ExpectationDraft, type TurnDraft } from './draft';

const kinds: Record<Expectation['kind'], { title: string; example?: string }> = {
  state: { title: 'Final state' },
  contains: { title: 'Text contains', example: 'Booked a table' },
  matches: { title: 'Text matches', example: 'order #\\d+' },
  data: { title: 'Data value', example: '42, true or "paid"' },
  artifact: { title: 'Artifact type', example: 'image/png or image/*' },
  time: { title: 'Time limit', example: 'Seconds' },
  'no-errors': { title: 'No error findings' },
};

const states = taskStates.map((state) => ({ value: state, label: state }));

interface Editing<Value> {
  value: Value;
  onChange(value: Value): void;
  onRemove?(): void;
}

function ExpectationRow({ value: expectation, onChange, onRemove }: Editing<ExpectationDraft>) {
  const { kind, value, pointer = '', ignoreCase = false } = expectation;
  const { title, example } = kinds[kind];
  const change = (fields: Partial<ExpectationDraft>) => onChange({ ...expectation, ...fields });
  return (
    <li className="flex items-center gap-2">
      <span className="w-28 shrink-0 text-sm text-muted">{title}</span>
      {kind === 'state' && (
        <Select
          label={title}
          className="w-40 [&>label]:sr-only"
          options={states}
          value={value}
          onChange={(state) => change({ value: state })}
        />
      )}
      {kind === 'data' && (
        <Input
          aria-label="JSON Pointer"
          placeholder="/order/status"
          value={pointer}
          onChange={(event) => change({ pointer: event.target.value })}
        />
      )}
      {example && (
        <Input
          aria-label={title}
          placeholder={example}
          className={kind === 'time' ? 'max-w-24' : undefined}
          value={value}
          onChange={(event) => change({ value: event.target.value })}
        />
      )}
      {kind === 'time' && <span className="text-sm text-muted">seconds</span>}
      {kind === 'matches' && (
        <Checkbox
          label="Any case"
          className="shrink-0"
          value={ignoreCase}
          onChange={(on) => change({ ignoreCase: on })}
        />
      )}
      <IconButton small label={`Remove: ${title}`} icon={X} className="ml-auto" onClick={onRemove} />
    </li>
  );
}

export function TurnEditor({
  number,
  value: turn,
  onChange,
  onRemove,
}: Editing<TurnDraft> & { number: number }) {
  const { text, more, expect } = turn;
  const setExpect = (next: ExpectationDraft[]) => onChange({ ...turn, expect: next });
  return (
    <fieldset aria-label={`Turn ${number}`} className="flex min-w-0 flex-col gap-2 rounded-lg border p-3">
      <div className="flex h-6 items-center justify-between">
        <span className="text-sm font-medium">Turn {number}</span>
        {onRemove && <IconButton small label={`Remove turn ${number}`} icon={Trash2} onClick={onRemove} />}
      </div>
      <textarea
        aria-label="Text to send"
        placeholder="What to send. {{name}} stands for a variable."
        className="field-sizing-content max-h-48 resize-none rounded-md border border-edge bg-surface px-2 py-1"
        value={text}
        onChange={(event) => onChange({ ...turn, text: event.target.value })}
      />
      <Disclosure summary={more.trim() ? 'Other parts and options (set)' : 'Other parts and options'}>
        <TextArea
          label="Other fields, as JSON"
          hint="parts, extensions, metadata and options."
          placeholder={'{ "parts": [{ "kind": "data", "data": { "id": "{{order}}" } }] }'}
          value={more}
          onChange={(typed) => onChange({ ...turn, more: typed })}
        />
      </Disclosure>
      <ul aria-label="Expectations" className="flex flex-col gap-1.5 empty:hidden">
        {expect.map((expectation, index) => (
          <ExpectationRow
            key={index}
            value={expectation}
            onChange={(changed) => setExpect(expect.with(index, changed))}
            onRemove={() => setExpect(expect.toSpliced(index, 1))}
          />
        ))}
      </ul>
      <Menu
        trigger={
          <Button small variant="ghost" icon={Plus} className="self-start">
            Add an expectation
          </Button>
        }
      >
        {(Object.keys(kinds) as Expectation['kind'][]).map((kind) => (
          <MenuItem key={kind} onSelect={() => setExpect([...expect, blankExpectation(kind)])}>
            {kinds[kind].title}
          </MenuItem>
        ))}
      </Menu>
    </fieldset>
  );
}
