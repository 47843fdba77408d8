import { useMemo, useState } from 'react';
import { Button, CopyButton } from './button';
import { CodeView } from './code';

const shortLength = 1000;
const shortLines = 12;
const jsonToken = /("[^"\\]*(?:\\.[^"\\]*)*":?|[\w.+-]+)/;

function tokenClass(token: string): string {
  if (token.endsWith(':')) return 'json-key';
  return token.startsWith('"') ? 'json-string' : 'json-literal';
}

/** A JSON value among other content. A long one opens into a view of its own. */
export function JsonBlock({ label, value }: { label: string; value: unknown }) {
  const text = useMemo(() => JSON.stringify(value, null, 2) ?? 'null', [value]);
  const [open, setOpen] = useState(false);
  const start = text.slice(0, shortLength).split('\n', shortLines).join('\n');
  const isLong = start.length < text.length;
  return (
    <div className="overflow-hidden rounded-lg border bg-sunken">
      <div className="flex h-7 items-center border-b pr-0.5 pl-3 text-sm text-muted">
        <span className="flex-1 truncate">{label}</span>
        {isLong && (
          <Button small variant="ghost" onClick={() => setOpen(!open)}>
            {open ? 'Show less' : 'Show all'}
          </Button>
        )}
        <CopyButton label="Copy JSON" text={() => text} />
      </div>
      {open ? (
        <div className="flex h-96 flex-col">
          <CodeView label="JSON" text={text} />
        </div>
      ) : (
        <pre className="wire px-3 py-2 leading-4.5 wrap-anywhere whitespace-pre-wrap">
          {start.split(jsonToken).map((piece, index) => (
            <span key={index} className={index % 2 ? tokenClass(piece) : undefined}>
              {piece}
            </span>
          ))}
          {isLong && ' …'}
        </pre>
      )}
    </div>
  );
}
