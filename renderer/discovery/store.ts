import { create } from 'zustand';
import type { AgentSettings, Preview } from '#shared/api/agents';
import { limits } from '#shared/limits';
import { Failure, toProblem } from '#shared/problem';
import { parseAddress } from '#shared/url';
import { call, newId, onEvent } from '../api/client';
import { cancelJob } from '../api/jobs';
import { goToAgent, onWorkspaceChange, showPage } from '../shell/navigation';
import { readBase64 } from '../ui/files';
import { requestFocus } from '../ui/focus';
import { toast } from '../ui/toast';
import { blankHeaders, type HeadersForm, isBlank, readHeaders } from './headers';

interface Discovery {
  url: string;
  headers: HeadersForm;
  headersOpen: boolean;
  /** Where these headers have been sent. They go nowhere else until they are edited. */
  headersOrigin?: string;
  /** The address or the file that the preview is of. */
  subject: string;
  /** The subject is an address that was searched. */
  fromUrl?: boolean;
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
  if (running) cancelJob(running);
  useDiscovery.setState({ subject, preview, jobId, fromUrl: jobId !== undefined, headersOpen: false });
  showPage('discovery');
}

export function dismiss() {
  showPreview('', start.preview);
  showPage(undefined);
}

function headersFor(url: string): HeadersForm {
  const { headers, headersOrigin } = useDiscovery.getState();
  const origin = parseAddress(url)?.origin;
  if (!origin || isBlank(headers)) return headers;
  if (headersOrigin === undefined || headersOrigin === origin) {
    useDiscovery.setState({ headersOrigin: origin });
    return headers;
  }
  toast({ message: 'The card headers are cleared.', hint: `They were entered for ${headersOrigin}.` });
  useDiscovery.setState({ headers: blankHeaders });
  return blankHeaders;
}

/** The address, with the headers and the choice about TLS that the user gave for it. */
export function typedAddress(url: string) {
  const skipTlsVerification = url === useDiscovery.getState().unverifiedUrl || undefined;
  return { url, cardHeaders: readHeaders(headersFor(url)), skipTlsVerification };
}

export const discover = () => discoverWith(undefined);

/** `choice` is an endpoint to call in place of the card's, once the agent is added. */
export async function discoverWith(choice: AgentSettings['choice']) {
  const { url } = useDiscovery.getState();
  if (url.trim() === '') return requestFocus('url');
  const jobId = newId();
  showPreview(url.trim(), start.preview, jobId);
  let preview: Preview;
  try {
    preview = await call('discovery.fromUrl', { ...typedAddress(url), choice, jobId });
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
  const agent = await call('agents.add', { token, name: name.trim() || undefined });
  goToAgent(agent.id, 'card');
  const { url, subject } = useDiscovery.getState();
  if (url.trim() === subject) useDiscovery.setState(start, true);
}
