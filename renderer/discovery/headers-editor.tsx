import { X } from 'lucide-react';
import { useAction } from '../api/action';
import { IconButton } from '../ui/button';
import { JsonEditor } from '../ui/code';
import { Input } from '../ui/field';
import { ProblemView } from '../ui/problem';
import { Segmented } from '../ui/tabs';
import { type HeadersForm, type Row, switchMode } from './headers';

const modes = [
  { id: 'rows', title: 'Rows' },
  { id: 'json', title: 'JSON' },
];

/** There is always one blank row to type in. */
function Rows({ rows, onChange }: { rows: Row[]; onChange(rows: Row[]): void }) {
  const shown: Row[] = [...rows, ['', '']];
  const set = (index: number, row: Row) => onChange(rows.toSpliced(index, 1, row));
  return shown.map(([name, value], index) => (
    <div key={index} className="grid grid-cols-[2fr_3fr_auto] gap-1.5">
      <Input
        aria-label={`Header ${index + 1} name`}
        placeholder="Name"
        value={name}
        onChange={(event) => set(index, [event.target.value, value])}
      />
      <Input
        aria-label={`Header ${index + 1} value`}
        placeholder="Value"
        className="not-focus:not-placeholder-shown:[-webkit-text-security:disc]"
        value={value}
        onChange={(event) => set(index, [name, event.target.value])}
      />
      <IconButton
        label={`Remove header ${index + 1}`}
        icon={X}
        disabled={index === rows.length}
        onClick={() => onChange(rows.toSpliced(index, 1))}
      />
    </div>
  ));
}

export function HeadersEditor({
  value,
  onChange,
}: {
  value: HeadersForm;
  onChange(form: HeadersForm): void;
}) {
  const switching = useAction(() => onChange(switchMode(value)));
  return (
    <div className="flex flex-col gap-1.5">
      <Segmented
        label="How to write the headers"
        items={modes}
        value={value.mode}
        onChange={() => switching.run()}
      />
      {value.mode === 'rows' ? (
        <Rows rows={value.rows} onChange={(rows) => onChange({ mode: 'rows', rows })} />
      ) : (
        <JsonEditor
          label="Headers as JSON"
          placeholder='{"Authorization": "Bearer …"}'
          text={value.json}
          onChange={(json) => onChange({ mode: 'json', json })}
        />
      )}
      {switching.problem && <ProblemView problem={switching.problem} />}
    </div>
  );
}
