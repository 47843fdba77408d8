import { setImmediate as nextTurn } from 'node:timers/promises';
import {
  answerIn,
  cardFor,
  closedPort,
  events,
  legacyCardFor,
  sendJson,
  startAgent,
  startServer,
} from './agents';
import { createPki } from './pki';

/** Agents that break clients the way real ones do. The CLI's tests and the window's share them. */

export const answer = '你好，世界 hello';
const chunks = ['你好', '，世', '界 ', 'hel', 'lo'];
const wellKnown = '/.well-known/agent-card.json';

/** A correct 1.0 JSON-RPC endpoint. */
export function behave({ json }, reply) {
  if (json?.method === 'SendStreamingMessage') return reply.stream(answerIn(...chunks));
  if (json?.method === 'SendMessage') return reply.result(events.message(answer));
  if (json?.method === 'GetTask') return reply.error(-32001, 'Task not found');
  return json ? reply.error(-32601, 'Method not found') : reply.response.writeHead(405).end();
}

/** Serves only these paths: a function is a script, and anything else makes a card. `url` ends in `typed`. */
async function site(routes, { typed = '', otherwise = 404, ...options } = {}) {
  const server = await startAgent(
    (request, reply) => {
      const route = routes(server.url)[request.path];
      if (typeof route === 'function') return route(request, reply);
      return route ? sendJson(reply.response, route) : reply.response.writeHead(otherwise).end();
    },
    { ...options, card: null },
  );
  return { ...server, origin: server.url, url: server.url + typed };
}

const cardAt = (path, options = {}) =>
  site((origin) => ({ [path]: cardFor(`${origin}/rpc`), '/rpc': behave }), options);
const withCard = (fields) =>
  startAgent(behave, { card: (origin) => cardFor(`${origin}/rpc`, fields(origin)) });
const streaming = (results) => startAgent((_request, reply) => reply.stream(results));
const cleanStream = (reply) =>
  answerIn(...chunks)
    .map(reply.frame)
    .join('');
const labelled = (type, body) =>
  startAgent((_request, reply) => reply.response.writeHead(200, { 'content-type': type }).end(body(reply)));
const restCard = (url, protocolVersion = '1.0') =>
  cardFor(url, {
    supportedInterfaces: [{ url, protocolBinding: 'HTTP+JSON', protocolVersion }],
    capabilities: {},
  });

const rewriting = (rewrite) =>
  startAgent(async (_request, reply) => {
    for (const byte of Buffer.from(rewrite(cleanStream(reply)))) {
      reply.write(Buffer.of(byte));
      await nextTurn();
    }
    reply.response.end();
  });

const redirecting = (from, to) =>
  site((origin) => ({
    [wellKnown]: cardFor(origin + from),
    [from]: (_request, { response }) => response.writeHead(307, { location: to }).end(),
    [to]: behave,
  }));

const nexentChunk = (text, lastChunk) => ({
  artifactUpdate: { taskId: null, artifact: { parts: [{ text }], lastChunk }, append: true, lastChunk },
});

/** Each gives `answer`, unless it has `texts`. `onCard` and `onReply` are words of a finding that goes with it. */
export const answering = {
  'serves its card only below a tenant path': {
    start: () => cardAt(`/tenants/t1${wellKnown}`, { typed: '/tenants/t1', otherwise: 405 }),
    attempts: [405, 200],
  },
  'serves only agent.json': {
    start: () => cardAt('/.well-known/agent.json'),
    onCard: 'Newer clients look for agent-card.json',
  },
  'redirects /a2a/ to /a2a': { start: () => redirecting('/a2a/', '/a2a'), onReply: 'redirects with 307' },
  'redirects /a2a to /a2a/': { start: () => redirecting('/a2a', '/a2a/'), onReply: 'redirects with 307' },
  'has an empty tenant, no interface version and nulls in its card': {
    start: () =>
      withCard((origin) => ({
        supportedInterfaces: [{ url: `${origin}/rpc`, protocolBinding: 'JSONRPC', tenant: '' }],
        provider: null,
        securitySchemes: null,
      })),
    onCard: 'protocolVersion',
  },
  'streams with CR, a byte at a time': { start: () => rewriting((text) => text.replaceAll('\n', '\r')) },
  'streams with CRLF, comments and several data lines': {
    start: () =>
      rewriting((text) =>
        text
          .replaceAll('data:', ': ping\n\ndata:')
          .replaceAll(',"result"', ',\ndata: "result"')
          .replaceAll('\n', '\r\n'),
      ),
  },
  'labels its stream text/plain': { start: () => labelled('text/plain', cleanStream) },
  'answers a stream call with plain JSON': {
    start: () => startAgent((_request, reply) => reply.result(events.message(answer))),
  },
  'interleaves two artifacts': {
    start: () =>
      streaming([
        events.task('working'),
        ...['Sunf', 'Butterf', 'lower', 'ly'].map((text, index) =>
          events.chunk(text, { artifactId: `a${index % 2}`, append: index > 1 }),
        ),
        events.status('completed'),
      ]),
    texts: ['Sunflower', 'Butterfly'],
  },
  'repeats the whole text in its last chunk, as Nexent does': {
    start: () =>
      streaming([
        events.status('working'),
        ...chunks.map((text) => nexentChunk(text, false)),
        nexentChunk(answer, true),
        events.status('completed'),
      ]),
    onReply: 'repeats',
  },
  'conforms, with two chunks alike': {
    start: () => streaming(answerIn('Bora', 'Bora')),
    texts: ['BoraBora'],
  },
  'answers in status.message': { start: () => streaming([events.task('completed', { message: answer })]) },
};

/** The same, for kinds from the SDKs' trackers. docs/troubleshooting.md has the threads. */
export const reported = {
  'answers with another id and no jsonrpc member': {
    start: () =>
      labelled('application/json', () => JSON.stringify({ id: 1, result: events.message(answer) })),
    onReply: `jsonrpc is not "2.0".\nThe id is not the request's.`,
  },
  'leaves kind and messageId out of status.message': {
    start: () => {
      const status = {
        state: 'completed',
        message: { role: 'agent', parts: [{ kind: 'text', text: answer }] },
      };
      const task = { kind: 'task', id: 't', contextId: 'c', status };
      return startAgent((_request, reply) => reply.stream([task]), { card: legacyCardFor });
    },
  },
  'writes a timestamp with no time zone': {
    start: () => {
      const { task } = events.task('completed', { message: answer });
      return streaming([
        { task: { ...task, status: { ...task.status, timestamp: '2025-08-15T10:30:00.123456' } } },
      ]);
    },
    onReply: 'timestamp',
  },
  'writes null for the kind of a part, and a state in capitals': {
    start: () => {
      const history = [{ kind: 'message', role: 'agent', parts: [{ kind: null, text: answer }] }];
      const task = {
        kind: 'task',
        id: 't',
        status: { state: 'COMPLETED', message: null },
        artifacts: null,
        history,
      };
      return startAgent((_request, reply) => reply.stream([task]), { card: legacyCardFor });
    },
  },
  'writes no space after data:': { start: () => rewriting((text) => text.replaceAll('data: ', 'data:')) },
  'writes no blank line between events': { start: () => rewriting((text) => text.replaceAll('\n\n', '\n')) },
  'streams NDJSON': {
    start: () => labelled('application/x-ndjson', (reply) => cleanStream(reply).replace(/^data: |^\n/gm, '')),
  },
  'sends an event of 12 MB': {
    start: () =>
      streaming([events.task('completed', { message: answer, metadata: { pad: 'x'.repeat(12e6) } })]),
  },
  'leaves the state out of a rejected task': {
    start: () => {
      const task = { id: 't', status: { message: { role: 'ROLE_AGENT', content: [{ text: answer }] } } };
      return site((origin) => ({
        [wellKnown]: restCard(origin, '0.3'),
        '/v1/message:send': (_request, { response }) => sendJson(response, { task }),
      }));
    },
  },
};

/** 127.0.0.2 stands for another machine. The advertised port was ours a moment ago, and now refuses. */
async function advertising(host) {
  const { port } = new URL(await closedPort());
  return startAgent(behave, { host: '127.0.0.2', card: () => cardFor(`http://${host}:${port}/`) });
}

/** The first Python sample: whatever its schema does not know is an invalid request. */
function speakFirstVersion({ json }, reply) {
  const status = { state: 'completed', message: { role: 'agent', parts: [{ type: 'text', text: answer }] } };
  if (json.method === 'tasks/send') return reply.result({ id: json.params.id, status });
  if (['tasks/get', 'tasks/pushNotification/get'].includes(json.method))
    return reply.error(-32001, 'Task not found');
  return reply.error(-32600, 'Request payload validation error', 400);
}

/** A message fails with words that match `says`, and offers `remedy`. The doctor stops at `step`. */
export const misdirected = {
  'advertises 0.0.0.0 from another host': {
    start: () => advertising('0.0.0.0'),
    says: /refused.*came from 127\.0\.0\.2:\d+ but advertises 0\.0\.0\.0/,
    remedy: /Use (http:\/\/)?127\.0\.0\.2:\d+/,
    step: 'address',
    onCard: '0.0.0.0',
  },
  'advertises localhost from another host': {
    start: () => advertising('localhost'),
    says: /refused.*came from 127\.0\.0\.2:\d+ but advertises localhost/,
    remedy: /Use (http:\/\/)?127\.0\.0\.2:\d+/,
    step: 'address',
    onCard: 'localhost',
  },
  'advertises the port inside its container': {
    start: async () => {
      const inside = await closedPort();
      return startAgent(behave, { card: () => cardFor(`${inside}/rpc`) });
    },
    says: /refused/,
    remedy: /Use http:\/\/127\.0\.0\.1:\d+/,
    step: 'address',
  },
  'sits behind a gateway that routes another path': {
    start: () =>
      site((origin) => ({ [`/pub${wellKnown}`]: cardFor(`${origin}/pub/int/`), '/pub/': behave }), {
        typed: '/pub',
      }),
    says: /HTTP 404/,
    remedy: /Use \/pub\//,
    step: 'path',
  },
  'knows only tasks/send': {
    start: () =>
      startAgent(speakFirstVersion, {
        card: (origin) => legacyCardFor(`${origin}/rpc`, { capabilities: {} }),
      }),
    says: /-32600.*Request payload validation error/,
    remedy: /Use (JSON-RPC )?0\.1/,
    step: 'version',
  },
  'serves REST below a /v1 that its card leaves out': {
    start: () =>
      startAgent(
        ({ path }, { response }) => {
          if (path === '/v1/message:send') return sendJson(response, events.message(answer));
          return sendJson(
            response,
            { message: path.startsWith('/v1/tasks/') ? 'Task not found' : 'Not Found' },
            404,
          );
        },
        { card: restCard },
      ),
    says: /HTTP 404/,
    remedy: /Use \/v1/,
    step: 'path',
  },
};

/** A message fails with words that match `says`. `option` is what the CLI's hint must name. */
export const refusing = {
  'answers -32700 with a null id': {
    start: () =>
      labelled(
        'application/json',
        () => '{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Bad JSON"}}',
      ),
    says: /error -32700 \(parse error\): Bad JSON/,
  },
  'answers a stream call with plain text': {
    start: () => labelled('text/plain', () => 'Warming up'),
    says: /HTTP 200, text\/plain.*Warming up/,
  },
  'answers a stream call with a JSON 401': {
    start: () => startAgent((_request, { response }) => sendJson(response, { detail: 'Token expired' }, 401)),
    says: /HTTP 401.*Token expired/,
    option: '--auth',
  },
  'asks for a token in a JSON-RPC error': {
    start: () => startAgent((_request, reply) => reply.error(-32600, 'Missing authentication token')),
    says: /Missing authentication token/,
    option: '--auth',
  },
  'offers streaming, and streams nothing': {
    start: () => labelled('text/event-stream', () => ''),
    says: /is empty/,
    option: '--no-stream',
  },
  'streams only at another path': {
    start: () => startAgent((_request, reply) => reply.error(-32601, 'Method not found')),
    says: /method not found/,
    option: '--no-stream',
  },
  "answers with a proxy's sign-in page": {
    start: () => labelled('text/html', () => '<style>p{}</style><h1>Sign in</h1>'),
    says: /text\/html\) holds no A2A answer: Sign in/,
  },
};

export const token = 'letmein-12345';

export const guardedCard = () =>
  site(
    (origin) => ({
      '/agents/7/card/v1': ({ headers }, { response }) =>
        headers.authorization === `Bearer ${token}`
          ? sendJson(response, cardFor(origin))
          : response.writeHead(401).end(),
    }),
    { typed: '/agents/7/card/v1' },
  );

/** A 1.0 card with a scheme in the encoding of 0.3. */
export const otherEncoding = () =>
  startAgent(
    (request, reply) =>
      request.headers['x-key'] === token ? behave(request, reply) : reply.response.writeHead(401).end(),
    {
      card: (origin) =>
        cardFor(`${origin}/rpc`, {
          securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } },
          securityRequirements: [{ schemes: { key: {} } }],
        }),
    },
  );

export async function privateAuthority() {
  const { ca, server } = createPki();
  return { ...(await startAgent(behave, { tls: server })), ca };
}

/** Its card advertises the plain port, which answers 302. */
export async function behindTlsProxy(host = '127.0.0.1') {
  const { ca, server } = createPki();
  const plain = await startServer(({ path }, response) =>
    response.writeHead(302, { location: secure.url + path }).end(),
  );
  const secure = await startAgent(behave, {
    tls: server,
    card: () => cardFor(`http://${host}:${plain.port}/rpc`),
  });
  return { ...secure, plain, ca };
}

/** Says nothing until the test calls `speak`. */
export async function silent() {
  let speak: () => void;
  const spoken = new Promise<void>((resolve) => {
    speak = resolve;
  });
  return { ...(await startAgent((request, reply) => spoken.then(() => behave(request, reply)))), speak };
}

/** Opens a new task unless a message carries the id of the one that waits. */
export const inquisitive = () =>
  startAgent(({ json }, reply) => {
    const continues = json.params.message.taskId === 'task-1';
    reply.stream([
      events.task(continues ? 'completed' : 'input-required', {
        message: continues ? answer : 'Which city?',
      }),
    ]);
  });
