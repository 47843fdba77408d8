import { create } from 'zustand';
import type { Preview } from '#shared/api/agents';
import { limits } from '#shared/limits';
import { Failure, toProblem } from '#shared/problem';
import { call, newId, onEvent } from '../api/client';
import { onWorkspaceChange, showAgent, showPage } from '../shell/navigation';
import { readBase64 } from '../ui/files';
import { requestFocus } from '../ui/focus';
import { report } from '../ui/toast';
import { blankHeaders, type HeadersForm, readHeaders } from './headers';

interface Discovery {
  url: string;
  headers: HeadersForm;
  headersOpen: boolean;
  /** The address or the file that the preview is of. */
  subject: string;
  /** Set while the search runs. */
  jobId?: string;
  /** The address for which the user chose to skip TLS verification. */
  unverifiedUrl?: string;
  preview: Preview;
}

const start: Discovery = {
  url: '',
  headers: blankHeaders,
  headersOpen: false,
  subject: '',
  preview: { attempts: [] },
};

export const useDiscovery = create<Discovery>(() => start);

onWorkspaceChange(() => useDiscovery.setState(start, true));

onEvent('attempt', ({ jobId, attempt }) => {
  const state = useDiscovery.getState();
  if (jobId === state.jobId)
    useDiscovery.setState({ preview: { attempts: [...state.preview.attempts, attempt] } });
});

function showPreview(subject: string, preview: Preview, jobId?: string) {
  const running = useDiscovery.getState().jobId;
  if (running) report(call('jobs.cancel', { jobId: running }));
  useDiscovery.setState({ subject, preview, jobId, headersOpen: false });
  showPage('discovery');
}

export function dismiss() {
  showPreview('', start.preview);
  showPage(undefined);
}

export async function discover() {
  const { url, headers, unverifiedUrl } = useDiscovery.getState();
  if (url.trim() === '') return requestFocus('url');
  const jobId = newId();
  showPreview(url.trim(), start.preview, jobId);
  let preview: Preview;
  try {
    const skipTlsVerification = url === unverifiedUrl || undefined;
    preview = await call('discovery.fromUrl', {
      url,
      cardHeaders: readHeaders(headers),
      skipTlsVerification,
      jobId,
    });
  } catch (error) {
    preview = { attempts: useDiscovery.getState().preview.attempts, problem: toProblem(error) };
  }
  if (useDiscovery.getState().jobId === jobId) useDiscovery.setState({ preview, jobId: undefined });
}

export function discoverUnverified() {
  useDiscovery.setState(({ subject }) => ({ url: subject, unverifiedUrl: subject }));
  return discover();
}

export async function previewFile(file: File) {
  const base64 = await readBase64(file, limits.cardBytes);
  showPreview(file.name, await call('discovery.fromFile', { name: file.name, base64 }));
}

/** For a dialog, which stays open with what was typed when it gives no card. */
export function previewTyped(subject: string, preview: Preview) {
  if (preview.problem && !preview.candidate) throw new Failure(preview.problem);
  showPreview(subject, preview);
}

export async function add(token: string, name: string) {
  const { url, subject } = useDiscovery.getState();
  const agent = await call('agents.add', { token, name: name.trim() || undefined });
  showAgent(agent.id, 'card');
  // The headers were for this agent, and must not go to the next address that is typed.
  if (useDiscovery.getState().url === url && url.trim() === subject) useDiscovery.setState(start, true);
}
