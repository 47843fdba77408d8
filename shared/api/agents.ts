import { z } from 'zod';
import type { Endpoint } from '../a2a/protocol';
import type { Impact } from '../card/diff/change';
import type { Card } from '../card/model';
import type { Verification } from '../card/signature';
import type { Finding } from '../finding';
import type { Problem, Remedy } from '../problem';
import type { Waiver } from '../review';
import { agentId, endpoint, jobId, type Page, paging, returns } from './contract';
import type { NacosSource } from './registries';

export type AgentSource =
  /** `url` is where the card was found, or while none has been read, where it is looked for. */
  | { kind: 'url'; url: string }
  | { kind: 'file'; name: string }
  | { kind: 'pasted' }
  /** An endpoint with no card. */
  | { kind: 'endpoint'; url: string }
  | NacosSource
  | { kind: 'demo' };

/** How the last contact went. `unknown` until there has been one. */
export type Reachability = 'reachable' | 'failing' | 'unreachable' | 'unknown';

export interface AgentSummary {
  id: string;
  /** The user's name for it, or else the card's. */
  name: string;
  source: AgentSource;
  version?: string;
  reachability: Reachability;
  /** When that was found, to within a minute. */
  contactedAt: number;
  /** When the card was last read, in milliseconds since the epoch. */
  refreshedAt: number;
  /** The gravest change since the approved version of its card. */
  drift?: Impact;
}

const seconds = z.number().positive().max(86_400);

/** The user's choice of endpoint. `manual` when it was typed, and not picked from the card. */
const choice = z.object({ endpoint, manual: z.boolean() }).optional();

const settings = z.object({
  choice,
  cardTimeoutSeconds: seconds.optional(),
  silenceTimeoutSeconds: seconds.optional(),
  skipTlsVerification: z.boolean().optional(),
});
export type AgentSettings = z.infer<typeof settings>;

/** Something to know before calling the agent, such as a chosen interface that has left the card. */
export interface Notice {
  message: string;
  remedies?: Remedy[];
}

export interface Agent extends AgentSummary {
  card: Card;
  /** The card as it was served. Absent for an endpoint with no card. */
  cardText?: string;
  /** Where it came from, after any redirects. Its relative addresses are read from here. */
  cardUrl?: string;
  /** The exchange that fetched it. */
  cardExchangeId?: number;
  /** The current version of the card, and the one that was approved. */
  cardId?: number;
  approvedCardId?: number;
  findings: Finding[];
  waivers: Waiver[];
  /** The last check of this version's signature. */
  signature?: Verification;
  /** The public key, or the URL of the key set, that its cards must be signed with. */
  trustedKey?: string;
  settings: AgentSettings;
  /** Their values stay in the keychain. */
  cardHeaderNames: string[];
  /** Where the next message goes. When it can go nowhere, `endpointProblem` says why. */
  endpoint?: Endpoint;
  endpointProblem?: Problem;
  notices: Notice[];
  /** Why the last refresh failed. The card is still the last good one. */
  refreshProblem?: Problem;
}

/** One address that discovery tried. */
export interface Attempt {
  url: string;
  status?: number;
  outcome: 'card' | 'other-agent' | 'needs-credentials' | 'unreadable' | 'no-card' | 'failed';
  /** The outcome in a few words. */
  detail: string;
  ms: number;
  exchangeId?: number;
}

/** A card that was found, and is not saved until `agents.add` names its token. */
export interface Candidate {
  token: string;
  source: AgentSource;
  card: Card;
  cardText?: string;
  findings: Finding[];
  /** The saved agent that adding this one would update. */
  updates?: AgentSummary;
}

/**
 * With both a `problem` and a `candidate`, the card came from further up and describes another agent:
 * it is on offer, but not what the user asked for.
 */
export interface Preview {
  attempts: Attempt[];
  candidate?: Candidate;
  problem?: Problem;
}

/** Absent keeps the saved ones, and `{}` clears them. */
const cardHeaders = z.record(z.string(), z.string()).optional();

/** An address that is not saved yet, with what the user has chosen for it. */
export const typedAddress = {
  url: z.string(),
  cardHeaders,
  skipTlsVerification: z.boolean().optional(),
  choice,
};

export const agentCalls = {
  /** Each attempt also arrives as an `attempt` event. */
  'discovery.fromUrl': returns<Preview>()({ ...typedAddress, jobId }),
  'discovery.fromFile': returns<Preview>()({ name: z.string(), base64: z.string() }),
  'discovery.fromText': returns<Preview>()({ text: z.string() }),
  'discovery.fromEndpoint': returns<Preview>()({ endpoint }),

  'agents.add': returns<Agent>()({ token: z.string(), name: z.string().optional() }),
  /** Starts the demo agent and adds it. */
  'agents.addDemo': returns<Agent>()({}),
  /** By name. The query matches names, addresses, descriptions, skills and tags. */
  'agents.list': returns<Page<AgentSummary>>()({ query: z.string().optional(), ...paging }),
  /** Where the agent stands in the list with no query, from 0. */
  'agents.position': returns<number>()({ agentId }),
  'agents.get': returns<Agent>()({ agentId }),
  /** A blank name goes back to the card's. */
  'agents.rename': returns()({ agentId, name: z.string() }),
  /** For an agent that came from a URL, and the demo. A failure is also kept as `refreshProblem`. */
  'agents.refresh': returns<{ changed: boolean }>()({ agentId, jobId }),
  /** Replaces all of the settings. */
  'agents.configure': returns()({ agentId, settings }),
  'agents.setCardHeaders': returns()({ agentId, cardHeaders }),
  /** Also removes its cards, chats, traffic and secrets. */
  'agents.remove': returns()({ agentId }),
};
