import { Download } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { WireData } from '#shared/api/traffic';
import { decodeBase64 } from '#shared/base64';
import { formatBytes } from '#shared/format';
import { CopyButton, IconButton } from '../ui/button';
import { CodeView } from '../ui/code';
import { saveFile } from '../ui/files';
import { prettyJson } from '../ui/json-text';
import { Toolbar } from '../ui/layout';
import { Segmented } from '../ui/tabs';
import { report } from '../ui/toast';
import { hexDump } from './hex';

const modes = [
  { id: 'pretty', title: 'Pretty' },
  { id: 'raw', title: 'Raw' },
];

const dumpedBytes = 65_536;

function contentOf({ text, base64 = '' }: WireData) {
  return text ?? decodeBase64(base64) ?? '';
}

interface Props {
  title: string;
  fileName: string;
  data: WireData;
  highlight?: { pointer: string };
  /** Reads all of what `data` holds the start of. */
  readWhole?(): Promise<WireData | null>;
  /** More buttons for the toolbar. */
  children?: ReactNode;
}

/** Bytes as they were on the wire, or the JSON in them, indented. */
export function WireView({ title, fileName, data, highlight, readWhole, children }: Props) {
  const [mode, setMode] = useState('pretty');
  const json = data.json ?? data.text;
  const pretty = useMemo(() => json && prettyJson(json), [json]);
  const showsPretty = mode === 'pretty' && Boolean(pretty);
  const text = useMemo(() => {
    if (pretty && showsPretty) return pretty;
    const content = contentOf(data);
    return typeof content === 'string' ? content : hexDump(content.subarray(0, dumpedBytes));
  }, [data, pretty, showsPretty]);
  const isJson = showsPretty || (Boolean(pretty) && data.json === undefined);
  const partial = data.truncated || (!showsPretty && data.text === undefined && data.size > dumpedBytes);

  async function save() {
    const whole = data.truncated ? await readWhole?.() : data;
    await saveFile(fileName, contentOf(whole ?? data));
  }

  return (
    <>
      <Toolbar>
        <span className="shrink-0 font-medium">{title}</span>
        <span className="invisible flex-1 truncate text-muted @xs:visible">{formatBytes(data.size)}</span>
        {pretty && <Segmented label="Format" items={modes} value={mode} onChange={setMode} />}
        <span className="flex">
          <CopyButton label="Copy" text={() => text} />
          <IconButton small label="Save to a file" icon={Download} onClick={() => report(save())} />
          {children}
        </span>
      </Toolbar>
      {partial && (
        <p className="border-b bg-warn-soft px-3 py-1 text-sm">
          Only the start is shown. Save it to a file to get all of it.
        </p>
      )}
      <CodeView label={title} text={text} plain={!isJson} highlight={isJson ? highlight : undefined} />
    </>
  );
}
