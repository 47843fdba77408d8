import { z } from 'zod';
import { returns, rowId } from './contract';

const theme = z.enum(['system', 'light', 'dark']);
export type Theme = z.infer<typeof theme>;

export interface WorkspaceInfo {
  path: string;
  name: string;
  bytes: number;
}

export interface AppInfo {
  host: 'desktop' | 'web';
  version: string;
  theme: Theme;
  workspace: WorkspaceInfo;
  /** Paths, latest first, without the open one. */
  recent: string[];
  /** Why the last workspace could not be reopened, when another one was opened in its place. */
  notice?: string;
  /** The notice names damaged records, which `workspace.removeDamaged` can delete. */
  canRemoveDamaged: boolean;
}

/** Without a keychain, secrets last until the app closes. */
export type KeychainStatus = { available: true } | { available: false; reason: string; hint: string };

export interface SearchHit {
  kind: 'card' | 'chat' | 'traffic';
  /** The agent's name, the conversation's title or the request line. */
  title: string;
  /** The match with some text on either side. */
  snippet: string;
  agentId?: string;
  conversationId?: number;
  turnId?: number;
  exchangeId?: number;
  frame?: number;
}

const path = z.string().min(1);
const query = z.string().min(1);

export const appCalls = {
  'app.info': returns<AppInfo>()({}),
  'app.setTheme': returns()({ theme }),
  'app.keychain': returns<KeychainStatus>()({}),
  /** How many messages are waiting for their answer. Follows the topic `turns`. */
  'app.activity': returns<{ running: number }>()({}),
  'jobs.cancel': returns()({ jobId: z.string() }),

  /** The system's file dialog, on the desktop host only. Null when it is dismissed. */
  'workspace.pickPath': returns<string | null>()({ purpose: z.enum(['create', 'open', 'saveCopy']) }),
  /** Creating and saving a copy add `.loupe` where it is missing, and never overwrite a file. */
  'workspace.create': returns()({ path }),
  'workspace.open': returns()({ path }),
  /** Opens a copy, kept in the data folder, of a file whose path a browser does not tell. */
  'workspace.openDropped': returns<{ path: string }>()({ name: path, base64: z.string() }),
  'workspace.saveCopy': returns<{ path: string }>()({ path }),
  /** Apart from `app.info`, since it goes through all the traffic. */
  'workspace.trafficBytes': returns<number>()({}),
  /** Deletes recorded traffic older than this. Agents, cards and chats stay. */
  'workspace.prune': returns<{ exchanges: number }>()({ olderThanDays: z.number().min(0) }),
  /** Deletes the damaged records that were met, once a copy of the workspace is saved beside it. */
  'workspace.removeDamaged': returns<{ records: number; copy: string }>()({}),
  /** Cards and chats, from an index. */
  'workspace.search': returns<SearchHit[]>()({ query }),
  /** Raw traffic, newest first, a slice at a time. Call again with `next` until it is absent. */
  'workspace.searchTraffic': returns<{ hits: SearchHit[]; next?: number }>()({
    query,
    next: rowId.optional(),
  }),
};
