import { useState } from 'react';
import type { Faults, Mock } from '#shared/api/mocks';
import { mockCredential } from '#shared/mock';
import { useAction } from '../api/action';
import { Checkbox, Input } from '../ui/field';
import { Page, Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { configure } from './actions';
import { readWhole } from './numbers';

interface Kind {
  key: keyof Faults;
  label: string;
  hint: string;
  /** For a fault that has a value. */
  field?: { label: string; usual: string; isText?: true };
}

const kinds: Kind[] = [
  {
    key: 'delayMs',
    label: 'Delay',
    hint: 'Each call waits this many milliseconds.',
    field: { label: 'Milliseconds', usual: '2000' },
  },
  {
    key: 'cutAfter',
    label: 'Cut streams',
    hint: 'A stream breaks off after this many events. Its task goes on.',
    field: { label: 'Events', usual: '2' },
  },
  {
    key: 'error',
    label: 'Answer with an error',
    hint: 'A JSON-RPC code such as -32001, or an HTTP status such as 503.',
    field: { label: 'Error code', usual: '-32603' },
  },
  {
    key: 'auth',
    label: 'Demand credentials',
    hint: `Calls are refused without the token ${mockCredential}.`,
  },
  {
    key: 'contextPath',
    label: 'Wrong context path',
    hint: 'The agent is below this path, which its card leaves out.',
    field: { label: 'Path', usual: '/app', isText: true },
  },
];

function FaultRow({ mock, kind: { key, label, hint, field } }: { mock: Mock; kind: Kind }) {
  const { faults } = mock.settings;
  const isOn = Boolean(faults[key]);
  const [text, setText] = useState(String(faults[key] || (field?.usual ?? '')));
  const typed = () => (field?.isText ? text.trim() || undefined : readWhole(text, 'The value'));
  const set = useAction((on: boolean) => {
    const value = field ? on && typed() : on;
    return configure(mock.id, { faults: { ...faults, [key]: value || undefined } });
  });
  const commit = () => isOn && text !== String(faults[key]) && set.run(true);

  return (
    <div className="flex flex-col gap-2 px-3 py-2.5">
      <div className="flex items-center gap-4">
        <Checkbox className="flex-1" label={label} hint={hint} value={isOn} onChange={set.run} />
        {field && (
          <div className="w-28 shrink-0">
            <Input
              aria-label={field.label}
              value={text}
              onChange={(event) => setText(event.target.value)}
              onBlur={commit}
              onKeyDown={(event) => event.key === 'Enter' && commit()}
            />
          </div>
        )}
      </div>
      {set.problem && <ProblemView problem={set.problem} />}
    </div>
  );
}

export function FaultsTab({ mock }: { mock: Mock }) {
  return (
    <Page label="Faults">
      <Section title="Faults" text="Each holds from the next call on. The card is always served.">
        <div className="divide-y rounded-lg border">
          {kinds.map((kind) => (
            <FaultRow key={kind.key} mock={mock} kind={kind} />
          ))}
        </div>
      </Section>
    </Page>
  );
}
