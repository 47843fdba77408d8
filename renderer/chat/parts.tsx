import { memo, useMemo } from 'react';
import type { DataPart, FilePart, Part } from '#shared/a2a/model';
import type { JsonObject } from '#shared/json';
import { Capped } from '../ui/capped';
import { Disclosure } from '../ui/disclosure';
import { JsonBlock } from '../ui/json-block';
import { FileView } from './file-part';
import { Markdown } from './markdown';

type Run = FilePart | DataPart | { kind: 'text'; pieces: string[]; metadata?: JsonObject };

/** Adjacent text parts are one text. */
function runsOf(parts: Part[]): Run[] {
  const runs: Run[] = [];
  for (const part of parts) {
    const last = runs.at(-1);
    if (part.kind !== 'text') runs.push(part);
    else if (last?.kind === 'text') last.pieces.push(part.text);
    else runs.push({ kind: 'text', pieces: [part.text], metadata: part.metadata });
  }
  return runs;
}

export function Metadata({
  of: { metadata, extensions },
}: {
  of: { metadata?: JsonObject; extensions?: string[] };
}) {
  const hasMetadata = Object.keys(metadata ?? {}).length > 0;
  if (!hasMetadata && !extensions?.length) return null;
  return (
    <Disclosure summary={hasMetadata ? 'Metadata' : 'Extensions'}>
      {hasMetadata && <JsonBlock label="Metadata" value={metadata} />}
      {extensions?.length ? <JsonBlock label="Extensions" value={extensions} /> : null}
    </Disclosure>
  );
}

/** What the user typed is `verbatim`: it shows as it was sent, and not as Markdown. */
export const Parts = memo(function Parts({
  agentId,
  parts,
  verbatim,
}: {
  agentId: string;
  parts: Part[];
  verbatim?: boolean;
}) {
  const runs = useMemo(() => runsOf(parts), [parts]);
  return (
    <Capped items={runs}>
      {(run) => (
        <>
          {run.kind === 'text' &&
            (verbatim ? (
              <p className="prose-lines wrap-anywhere whitespace-pre-wrap">{run.pieces.join('')}</p>
            ) : (
              <Markdown pieces={run.pieces} />
            ))}
          {run.kind === 'file' && <FileView agentId={agentId} part={run} />}
          {run.kind === 'data' && <JsonBlock label={run.mediaType ?? 'Data'} value={run.data} />}
          <Metadata of={run} />
        </>
      )}
    </Capped>
  );
});
