import { createHash } from 'node:crypto';
import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import { deliveryLabel, type Follower, type Pushed, readDelivery } from '#main/chat/push';
import type { Context } from '#main/context';
import { mask, Redactor } from '#main/net/redactor';
import { isSameSecret } from '#main/same-secret';
import { TaskStore } from '#main/workspace/task-store';
import { type AgentEvent, textOf } from '#shared/a2a/model';
import { bodyPayloads } from '#shared/a2a/payload';
import type { Endpoint } from '#shared/a2a/protocol';
import { deliveryFindings } from '#shared/a2a/rules/jury';
import type { DeliveryVerdict } from '#shared/api/tasks';
import type { HeaderList } from '#shared/api/traffic';
import { excerpt, formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { toProblem } from '#shared/problem';

/** What is known of the deliveries to one address. */
interface Expected {
  token: string;
  agentId: string;
  turnId?: number;
  taskId?: string;
  endpoint: Endpoint;
  secrets: string[];
  /** Digests of the bodies so far. */
  seen: Set<string>;
  /** A new task is named only after its address has been given out. */
  namedTask?(): string | undefined;
  /** Absent once the turn has stopped following. */
  take?(pushed: Pushed): void;
  /** Hears of every recorded call, refused or not. */
  onCall?(exchangeId: number): void;
}

interface Judgement {
  status: number;
  verdict: DeliveryVerdict;
  summary: string;
  body?: Buffer;
  event?: AgentEvent;
}

const tokenHeader = 'x-a2a-notification-token';
/** Anyone who can reach the port can be refused, so that must not fill the disk. */
const refusals = { count: 1000, bodyBytes: 64 * 1024 };

function presentedTokens({ headers }: IncomingMessage): string[] {
  return [headers[tokenHeader], headers.authorization?.replace(/^\S+ +/, '')].filter(
    (value) => typeof value === 'string',
  );
}

function headersOf({ headers }: IncomingMessage): HeaderList {
  return Object.entries(headers).map(([name, value]) => [name, name === tokenHeader ? mask : String(value)]);
}

function judgeToken(request: IncomingMessage, expected: Expected): 'right' | 'missing' | 'wrong' {
  const tokens = presentedTokens(request);
  if (tokens.length === 0) return 'missing';
  return tokens.some((token) => isSameSecret(token, expected.token)) ? 'right' : 'wrong';
}

/** Nothing, when the body is past the limit. */
async function readBody(request: IncomingMessage, limit: number): Promise<Buffer | undefined> {
  if (Number(request.headers['content-length']) > limit) return undefined;
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of request.iterator({ destroyOnReturn: false })) {
    size += piece.length;
    if (size > limit) return undefined;
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

/** A delivery is JSON over HTTP, also for a task that was sent over gRPC. */
const httpBindingOf = ({ binding }: Endpoint) => (binding === 'grpc' ? 'http+json' : binding);

function describe(event: AgentEvent): string {
  if (event.kind === 'message') return `message: ${excerpt(textOf(event.parts))}`;
  if (event.kind === 'artifact') return `artifact: ${excerpt(textOf(event.artifact.parts))}`;
  return `${event.kind}: ${event.status.state}`;
}

function refuse(status: number, summary: string, body?: Buffer): Judgement {
  return { status, verdict: 'refused', summary, body };
}

/** Why the caller is turned away before its body counts, if it is. */
function checkCaller(request: IncomingMessage, expected: Expected | undefined): Judgement | undefined {
  if (request.method !== 'POST') return refuse(405, `A delivery is a POST, not a ${request.method}.`);
  if (!expected) return refuse(404, 'No task is expected at this address. It may be from before a restart.');
  const credentials = judgeToken(request, expected);
  if (credentials === 'right') return undefined;
  return refuse(401, credentials === 'missing' ? 'It carried no token.' : 'It carried the wrong token.');
}

function judgeBody(body: Buffer, expected: Expected): Judgement {
  let event: AgentEvent | undefined;
  try {
    event = readDelivery(body, expected.endpoint);
  } catch (error) {
    return refuse(400, toProblem(error).message, body);
  }
  if (!event) return refuse(400, 'Its body is not a task, a message or an update.', body);
  expected.taskId ??= expected.namedTask?.() ?? event.taskId;
  if (event.taskId && event.taskId !== expected.taskId) {
    return refuse(409, `It is about another task, ${excerpt(event.taskId, 60)}.`, body);
  }
  const key = createHash('sha256').update(body).digest('base64');
  const firstTime = expected.take ? 'accepted' : 'late';
  const verdict = expected.seen.has(key) ? 'repeat' : firstTime;
  expected.seen.add(key);
  return { status: 200, verdict, summary: describe(event), body, event };
}

/** Judges each call to the receiver, records it as traffic, and passes the good ones to their turns. */
export class Inbox {
  private readonly expected = new Map<string, Expected>();
  private refused = 0;

  constructor(private readonly context: Context) {}

  expect(id: string, token: string, { turn, target, fold }: Follower, take: Expected['take']): () => void {
    const { agentId, id: turnId } = turn;
    const { endpoint, secrets = [] } = target;
    const taskId = turn.message.taskId;
    const expected: Expected = { token, agentId, turnId, taskId, endpoint, secrets, seen: new Set(), take };
    expected.namedTask = () => fold.current.taskId;
    this.expected.set(id, expected);
    return () => {
      expected.taskId ??= fold.current.taskId;
      expected.namedTask = undefined;
      expected.take = undefined;
    };
  }

  /** For a probe, which has no turn and judges each call for itself. */
  watch(id: string, token: string, target: Follower['target'], onCall: Expected['onCall']): void {
    const { agentId, endpoint, secrets = [] } = target;
    this.expected.set(id, { token, agentId, endpoint, secrets, seen: new Set(), take: () => {}, onCall });
  }

  clear(): void {
    this.expected.clear();
    this.refused = 0;
  }

  /** Never rejects. */
  async receive(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // A proxy in front may keep a path of its own before ours.
    const expected = this.expected.get(/\/push\/([\w-]+)\/?(\?|$)/.exec(request.url ?? '')?.[1] ?? '');
    const redactor = new Redactor([...(expected?.secrets ?? []), ...presentedTokens(request)]);
    try {
      const refusal = checkCaller(request, expected);
      const received = await readBody(request, refusal ? refusals.bodyBytes : limits.frameBytes);
      const body = received && redactor.bytes(received);
      let judgement = refuse(413, `Its body is past the limit of ${formatBytes(limits.frameBytes)}.`);
      if (refusal) judgement = { ...refusal, body };
      else if (body && expected) judgement = judgeBody(body, expected);

      const { verdict, event, status } = judgement;
      const isRecorded = verdict !== 'refused' || this.refused++ < refusals.count;
      const exchangeId = isRecorded ? this.record(request, judgement, expected, redactor) : undefined;
      if (exchangeId) expected?.onCall?.(exchangeId);
      if (verdict === 'accepted' && event && expected) {
        const {
          taskId,
          endpoint: { version },
        } = expected;
        const [payload] = bodyPayloads(new TextDecoder().decode(body));
        const findings = deliveryFindings(
          { taskId, credentials: 'right', version, headers: headersOf(request), payload },
          exchangeId,
        );
        expected.take?.({ event, exchangeId, findings, at: this.context.now() });
      }
      response.writeHead(status, received ? {} : { connection: 'close' }).end();
    } catch {
      // The caller went away, or the turn has been deleted. An error lets an agent try again or give up.
      response.writeHead(500, { connection: 'close' }).end();
    }
  }

  private record(
    request: IncomingMessage,
    { status, verdict, summary, body }: Judgement,
    expected: Expected | undefined,
    redactor: Redactor,
  ): number | undefined {
    const { workspace, now, changed } = this.context;
    const address = `http://${request.headers.host}${request.url}`;
    const url = redactor.text(URL.canParse(address) ? address : 'http://localhost/');
    const purpose = {
      label: verdict === 'accepted' ? deliveryLabel : `${deliveryLabel} (${verdict})`,
      agentId: expected?.agentId,
      turnId: expected?.turnId,
      protocol: expected && { binding: httpBindingOf(expected.endpoint), version: expected.endpoint.version },
      delivery: { taskId: expected?.taskId, credentials: expected && judgeToken(request, expected) },
    };
    return workspace.db.transaction(() => {
      const recording = workspace.traffic
        .recorder(now, () => changed('traffic', 'push'))
        .begin(
          purpose,
          { method: request.method ?? '', url, headers: redactor.headers(headersOf(request)) },
          body,
        );
      recording.respond({ status, statusText: STATUS_CODES[status], headers: [], framing: 'body' }, {});
      recording.end({ timing: {} });
      if (recording.id) new TaskStore(workspace.db).addDelivery(recording.id, verdict, summary);
      return recording.id;
    });
  }
}
