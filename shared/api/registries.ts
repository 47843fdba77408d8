import { z } from 'zod';
import type { Binding, Endpoint } from '../a2a/protocol';
import type { Finding } from '../finding';
import type { Problem } from '../problem';
import { agentId, jobId, type Page, paging, returns } from './contract';

/** What makes an agent in Nacos the same one from scan to scan. No address and no instance id is part of it. */
export interface NacosSource {
  kind: 'nacos';
  registryId: string;
  namespace: string;
  /** Where Nacos keeps it: the A2A registry, the naming service or the config centre. */
  listing: 'a2a' | 'service' | 'config';
  group: string;
  /** The agent's name, the service's name or the data id. */
  name: string;
}

export interface ConnectionSettings {
  name: string;
  /** Origins, tried in turn. */
  addresses: string[];
  /** Empty, or with a leading slash. */
  contextPath: string;
  namespace: string;
  /** `*` is every group. */
  group: string;
  consoleAddress?: string;
  username?: string;
  skipTlsVerification?: boolean;
}

export interface Connection extends ConnectionSettings {
  id: string;
  /** One that is off makes no request. */
  enabled: boolean;
  lastScanAt?: number;
  /** What the last scan could not see. */
  scanProblems: Problem[];
}

const text = z.string().optional();

/** As typed. Whatever is blank takes its default. */
const connectionDraft = z.object({
  /** Of the saved connection that this edits. */
  id: text,
  name: text,
  /** Separated by commas or spaces. */
  addresses: z.string(),
  contextPath: text,
  namespace: text,
  group: text,
  consoleAddress: text,
  username: text,
  /** Blank keeps the saved one, as long as the user and the addresses are the same. */
  password: text,
  skipTlsVerification: z.boolean().optional(),
});
export type ConnectionDraft = z.infer<typeof connectionDraft>;

export type ConnectionFault =
  | 'unreachable'
  | 'not-nacos'
  | 'console-port'
  | 'context-path'
  | 'login-needed'
  | 'wrong-password'
  | 'no-permission'
  | 'no-namespace'
  | 'server-error';

export interface Namespace {
  id: string;
  name: string;
}

export interface ConnectionTest {
  outcome: 'ok' | ConnectionFault;
  problem?: Problem;
  version?: string;
  /** Absent when this login may not list them. */
  namespaces?: Namespace[];
  /** What works less than fully, such as one address of several. */
  warnings: Problem[];
}

export interface Instance {
  /** `ip:port`, with the cluster when that is not the default one, and the binding when a port has several. */
  id: string;
  weight: number;
  healthy: boolean;
  enabled: boolean;
  metadata: Record<string, string>;
  /** Its A2A endpoint when there is a `binding`, and else where to look for its card. */
  url: string;
  binding?: Binding;
  /** The protocol version that it registered. */
  claimedVersion?: string;
  /** What we found there. Absent for an instance that has not been looked at. */
  seen?: {
    /** What its own card offers. */
    endpoints: Endpoint[];
    /** Why it is not well, whatever Nacos says. */
    trouble?: string;
    /** The registered endpoint gives 404. */
    misplaced?: boolean;
  };
}

const health = z.enum(['healthy', 'degraded', 'down']);
export type Health = z.infer<typeof health>;

/** One agent that a scan found. */
export interface Entry {
  key: string;
  source: NacosSource;
  name: string;
  description: string;
  /** Capabilities and skill tags. */
  tags: string[];
  /** Which description of the agent was used. */
  cardFrom: 'live' | 'registry' | 'metadata';
  cardUrl?: string;
  endpoint?: Endpoint;
  health: Health;
  instances: Instance[];
  /** False when this login sees only the enabled instances. */
  seesDisabled: boolean;
  /** It is called at its instances, and has no address apart from them. */
  needsInstances: boolean;
  /** In the A2A registry. */
  versions: { version: string; latest: boolean; endpoints: string[] }[];
  findings: Finding[];
  /** Why no live card was had, or why it cannot be called. */
  problem?: Problem;
  readAt: number;
  /** The saved agent that it is. */
  agentId?: string;
}

export interface AgentInstances {
  entry: Entry;
  connection: Connection;
  /** The instance that the user chose. With none, the app chooses. */
  pinned?: string;
  activeCalls: Record<string, number>;
}

const registryId = z.string();

const scanRequest = z.object({
  registryId,
  /** Both default to the connection's. */
  namespace: text,
  group: text,
  /** Agents or services, the latter also as `GROUP@@name`. With no names and no configs, everything. */
  names: z.array(z.string()).optional(),
  /** Cards in the config centre, as `dataId` or `GROUP@@dataId`. */
  configs: z.array(z.string()).optional(),
  /** Also looks for a card on services whose metadata says nothing of A2A. */
  probeAll: z.boolean().optional(),
  /** Reads the cards, and leaves endpoints and health paths alone. */
  cardsOnly: z.boolean().optional(),
});
export type ScanRequest = z.infer<typeof scanRequest>;

export interface ScanSummary {
  /** Of the entries that this scan found. */
  keys: string[];
  /** The group whose services it covered, or `*`. */
  group: string;
  problems: Problem[];
}

const entryFilter = z.object({
  registryId,
  namespace: text,
  /** Matches names and descriptions. */
  query: text,
  tag: text,
  version: text,
  health: health.optional(),
});
export type EntryFilter = z.infer<typeof entryFilter>;

export const registryCalls = {
  'registries.list': returns<Connection[]>()({}),
  'registries.test': returns<ConnectionTest>()({ draft: connectionDraft, jobId }),
  'registries.save': returns<Connection>()({ draft: connectionDraft }),
  'registries.switch': returns()({ registryId, enabled: z.boolean() }),
  /** Also removes its login and its scan results. Agents that were added stay. */
  'registries.remove': returns()({ registryId }),

  /** Each result is saved as it comes, with a `scan` change. */
  'registries.scan': returns<ScanSummary>()({ ...scanRequest.shape, jobId }),
  /** By name, from the workspace. */
  'registries.entries': returns<Page<Entry>>()({ ...entryFilter.shape, ...paging }),
  'registries.keys': returns<string[]>()(entryFilter.shape),
  'registries.entry': returns<Entry>()({ key: z.string() }),
  /** One that cannot be added does not stop the others. */
  'registries.add': returns<{ agentIds: string[]; problems: Problem[] }>()({ keys: z.array(z.string()) }),
  /** One round of watching: reads instances and configs again, and looks at whatever is new or has changed. */
  'registries.poll': returns()({ registryId, jobId }),

  /** As last read. It makes no request. */
  'registries.instances': returns<AgentInstances>()({ agentId }),
  'registries.pin': returns()({ agentId, instanceId: text }),
};
