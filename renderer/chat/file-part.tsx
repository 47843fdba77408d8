import { Download, File as FileIcon } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import type { FilePart } from '#shared/a2a/model';
import { decodeBase64 } from '#shared/base64';
import { formatBytes } from '#shared/format';
import { useAction } from '../api/action';
import { call, newId } from '../api/client';
import { Button } from '../ui/button';
import { saveFile } from '../ui/files';
import { ProblemView } from '../ui/problem';
import { report } from '../ui/toast';

function Media({ bytes, type, name }: { bytes: Uint8Array<ArrayBuffer>; type: string; name: string }) {
  const [url, setUrl] = useState<string>();
  const [failedUrl, setFailedUrl] = useState<string>();
  useEffect(() => {
    const blob = new Blob([bytes], { type });
    // A blob of SVG, opened in a tab, would run its scripts in this origin. A data URL has none.
    if (/svg|xml/i.test(type)) {
      const reader = new FileReader();
      reader.onload = () => setUrl(String(reader.result));
      reader.readAsDataURL(blob);
      return () => reader.abort();
    }
    const created = URL.createObjectURL(blob);
    setUrl(created);
    return () => URL.revokeObjectURL(created);
  }, [bytes, type]);

  if (!url) return null;
  if (url === failedUrl)
    return <p className="px-3 py-1.5 text-sm text-muted">No preview: it cannot be read as {type}.</p>;
  const source = { src: url, onError: () => setFailedUrl(url) };
  if (type.startsWith('audio/')) {
    return <audio controls {...source} aria-label={name} className="m-2 h-9 max-w-full" />;
  }
  return <img {...source} alt={name} className="mx-auto max-h-72 max-w-full" />;
}

/** A file that is given by URL is fetched only when the user asks. */
export function FileView({ agentId, part }: { agentId: string; part: FilePart }) {
  const [fetched, setFetched] = useState<{ base64: string; mediaType?: string }>();
  const [jobId] = useState(newId);
  const loading = useAction(async (url: string) =>
    setFetched(await call('chat.fetchFile', { agentId, url, jobId })),
  );
  const base64 = part.base64 ?? fetched?.base64;
  const bytes = useMemo(() => (base64 === undefined ? undefined : decodeBase64(base64)), [base64]);
  const type = (part.mediaType ?? fetched?.mediaType ?? '').toLowerCase();
  const { url, name = url?.split(/[?#]/)[0]?.split('/').pop() || 'Unnamed file' } = part;
  const details = [
    type,
    bytes && formatBytes(bytes.length),
    base64 !== undefined && !bytes && 'not valid base64',
  ];

  return (
    <div className="w-fit max-w-full min-w-[min(16rem,100%)] overflow-hidden rounded-lg border bg-surface">
      {bytes && /^(image|audio)\//.test(type) && (
        <div className="border-b bg-sunken">
          <Media bytes={bytes} type={type} name={name} />
        </div>
      )}
      <div className="flex items-center gap-2.5 py-1.5 pr-2 pl-3">
        <FileIcon className="size-4 text-muted" />
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium">{name}</p>
          <p className="truncate text-sm text-muted">{details.filter(Boolean).join(' · ')}</p>
          {url && <p className="wire wrap-anywhere text-muted">{url}</p>}
        </div>
        {bytes && (
          <Button small icon={Download} onClick={() => saveFile(name, bytes)}>
            Save
          </Button>
        )}
        {url && base64 === undefined && (
          <Button
            small
            busy={loading.busy}
            onClick={() => report(loading.busy ? call('jobs.cancel', { jobId }) : loading.run(url))}
          >
            {loading.busy ? 'Cancel' : 'Load'}
          </Button>
        )}
      </div>
      {loading.problem && (
        <div className="px-2 pb-2">
          <ProblemView problem={loading.problem} />
        </div>
      )}
    </div>
  );
}
