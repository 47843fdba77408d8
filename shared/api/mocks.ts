import { z } from 'zod';
import type { Binding, Endpoint } from '../a2a/protocol';
import type { Finding } from '../finding';
import type { JsonObject } from '../json';
import type { Problem } from '../problem';
import { agentId, jsonObject, type Page, paging, returns, rowId } from './contract';
import type { HeaderList } from './traffic';

const text = z.string().optional();
const milliseconds = z.int().min(0).max(3_600_000);

const replyFile = z
  .strictObject({ name: text, mediaType: text, text, base64: z.base64().optional(), url: z.url().optional() })
  .refine(
    (file) => [file.text, file.base64, file.url].filter((content) => content !== undefined).length === 1,
    'A file has exactly one of text, base64 and url',
  );

/** Text, in `data` and in files too, may hold `{{input}}`, `{{data}}`, `{{data.a.b}}`, `{{files}}` and `{{port}}`. */
const fixedReply = z.strictObject({
  /** It answers messages that contain this, in any letter case. With none, it answers every message. */
  when: text,
  state: z.enum(['completed', 'input-required', 'failed', 'rejected']).optional(),
  text,
  data: z.unknown().optional(),
  files: z.array(replyFile).optional(),
  /** Also returns the files and data that came with the message. */
  attachInput: z.boolean().optional(),
  /** How long the task works before it answers. */
  workMs: milliseconds.optional(),
});
export type FixedReply = z.infer<typeof fixedReply>;

const faults = z.strictObject({
  delayMs: milliseconds.optional(),
  /** A stream breaks off after this many events. */
  cutAfter: z.int().min(1).optional(),
  error: z
    .int()
    .refine(
      (code) => code < 0 || (code >= 400 && code <= 599),
      'Give a JSON-RPC code such as -32603, or an HTTP status from 400 to 599',
    )
    .optional(),
  /** Demands credentials, whatever the card says. */
  auth: z.boolean().optional(),
  /** The agent really is below this path, which its card leaves out. */
  contextPath: z
    .string()
    .regex(/^\s*\/?[\w.~-]+(\/[\w.~-]+)*\/?\s*$/, 'Give a path such as /app')
    .optional(),
});
export type Faults = z.infer<typeof faults>;

const nacos = z.object({
  registryId: z.string(),
  /** Both default to the connection's. */
  namespace: text,
  group: text,
  /** In the A2A registry, or as a plain service. */
  register: z.enum(['a2a', 'service']).optional(),
  /** `name` or `GROUP@@name`. By default, the name on the card. */
  service: text,
  /** The address that others reach the mock at. By default, the one that it listens on. */
  ip: text,
  /** `dataId` or `GROUP@@dataId`, of a config that holds the card and the replies. */
  config: text,
});
export type MockNacos = z.infer<typeof nacos>;

export const mockSettings = z.object({
  name: z.string().trim().min(1),
  /** The first that matches answers. A message that none matches is replayed, or else echoed. */
  replies: z.array(fixedReply),
  /** Replays with no pauses. */
  atOnce: z.boolean().optional(),
  faults,
  /** Where credentials are needed, any will do. */
  anyCredential: z.boolean().optional(),
  port: z.int().min(0).max(65_535).optional(),
  host: text,
  nacos: nacos.optional(),
});
export type MockSettings = z.infer<typeof mockSettings>;

/** What a running mock is doing. */
export interface MockStatus {
  url: string;
  endpoints: Endpoint[];
  /** Whether calls need `mockCredential`. */
  needsCredential: boolean;
  /** Such as what the card declares and the mock cannot do. */
  notices: string[];
  /** Where it is in Nacos. */
  registeredAs?: string;
  /** Why the last heartbeat or reload failed. */
  nacosProblem?: Problem;
}

export interface MockSummary {
  id: string;
  name: string;
  /** Present while it runs. */
  url?: string;
  hasFaults: boolean;
}

export interface Mock {
  id: string;
  settings: MockSettings;
  card: JsonObject;
  /** The messages of the conversation that it replays. */
  recorded: string[];
  /** The saved agent that stands for it. */
  agentId?: string;
  status?: MockStatus;
}

/** A request that a mock got, with its credentials masked. */
export interface MockRequest {
  id: number;
  at: number;
  /** An HTTP method, or `GRPC`. */
  verb: string;
  path: string;
  /** The JSON-RPC or gRPC method. */
  method?: string;
  binding?: Binding;
  version?: string;
  headers: HeaderList;
  body: string;
  truncated: boolean;
  findings: Finding[];
  /** The HTTP or gRPC status. Absent until the answer has ended. */
  status?: string;
  /** The error that the mock answered with. */
  refusal?: string;
}

const mockId = z.string();

export const mockCalls = {
  'mocks.list': returns<MockSummary[]>()({}),
  'mocks.get': returns<Mock>()({ mockId }),
  /** From a saved agent's card, with one of its conversations to replay; from a card's text; or from nothing. */
  'mocks.create': returns<Mock>()({
    name: text,
    agentId: agentId.optional(),
    conversationId: rowId.optional(),
    /** It speaks the `gateway` dialect, and has no card. */
    gateway: z.boolean().optional(),
    cardText: text,
  }),
  /** A running mock follows at once. It restarts if its address or its place in Nacos has changed. */
  'mocks.configure': returns()({
    mockId,
    /** Some of the `MockSettings`. The service checks them, and names what is wrong in the user's terms. */
    changes: jsonObject,
  }),
  'mocks.setCard': returns()({ mockId, cardText: z.string() }),
  'mocks.start': returns<MockStatus>()({ mockId }),
  'mocks.stop': returns()({ mockId }),
  'mocks.remove': returns()({ mockId }),
  /** Starts it, and saves it as an agent to talk to. */
  'mocks.addAgent': returns<{ agentId: string }>()({ mockId }),
  /** Latest first. They are kept in memory only. */
  'mocks.requests': returns<Page<MockRequest>>()({ mockId, ...paging }),
  'mocks.clearRequests': returns()({ mockId }),
};
