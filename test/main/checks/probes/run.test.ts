import { describe, expect, test } from 'vitest';
import {
  cardFor,
  closedPort,
  events,
  legacyCardFor,
  sendJson,
  startAgent,
  startServer,
} from '../../../support/agents';
import { openApp } from '../../../support/app';
import { startMock } from '../../../support/mocks';
import { bent, both, checkAt, isSend, saveKey, secured, statesAt, unauthorized } from './setup';

const never = () => new Promise(() => {});
const onCalls = (bend) => (call) => call.path.startsWith('/a2a') && bend(call);

test('a stack trace in the answer to broken JSON is a leak', async () => {
  const crash = () => new Response('SyntaxError\n    at parse (/srv/agent.js:12:3)', { status: 500 });
  const { check } = await bent(onCalls((call) => !call.sent && crash()));
  expect((await check()).cell('error-leak').reason).toBe('The error seems to show a stack trace.');
});

describe('an answer that proves nothing is no pass', () => {
  const oldRest = (respond) =>
    startServer((request, response) => {
      const card = legacyCardFor(`http://${request.headers.host}/a2a`, { preferredTransport: 'HTTP+JSON' });
      if (request.path.endsWith('agent-card.json')) sendJson(response, card);
      else sendJson(response, { detail: 'No' }, respond(request));
    });

  test.for([400, 500])('a server that gives HTTP %i to everything', async (status) => {
    const run = await (await checkAt((await oldRest(() => status)).url)).check();
    expect(run.cell('iface-answers').reason).toMatch(`getting a task gave HTTP ${status}`);
    expect(run.cells.filter(({ column, outcome }) => column !== 'Agent' && outcome === 'pass')).toEqual([]);
  });

  test('a gateway that forbids unknown paths still has its agent examined', async () => {
    const server = await oldRest(({ path }) => (path.includes('/tasks/') ? 404 : 403));
    const run = await (await checkAt(server.url)).check();
    expect([...run.passed]).toEqual(expect.arrayContaining(['iface-answers', 'task-not-found']));
  });

  test('an agent that gives an internal error to everything', async () => {
    const run = await (await bent(onCalls(({ error }) => error(-32603)))).check();
    expect(run.failed).toContain('task-not-found');
    expect(['iface-answers', 'unknown-field'].map((rule) => run.cell(rule).outcome)).toEqual([
      'skipped',
      'skipped',
    ]);
  });

  test('an agent that crashes on a supplied context', async () => {
    const { check } = await bent(({ message, error }) => message?.contextId && error(-32603));
    expect((await check({ allowTasks: true })).cell('context-kept').findings).toMatchObject([
      { level: 'warning' },
    ]);
  });

  test('an agent with no tasks is still held to refusing push', async () => {
    const direct = {
      message: { messageId: 'm', contextId: 'c', role: 'ROLE_AGENT', parts: [{ text: 'Hi' }] },
    };
    const bend = ({ method = '', result }) =>
      (method === 'SendMessage' && result(direct)) || (/Push/.test(method) && result({ configs: [] }));
    const card = ({ capabilities }) => ({ capabilities: { ...capabilities, pushNotifications: false } });
    const run = await (await bent(bend, { card })).check({ allowTasks: true });
    expect(run.cell('capability-off').reason).toMatch('push configs gave a result');
  });
});

describe('what the specification allows is no failure', () => {
  const runOn = async (bend) => (await bent(bend)).check({ allowTasks: true });

  test('pages that are shorter than was asked', async () => {
    const run = await runOn(
      ({ method, params, forward }) =>
        method === 'ListTasks' && params.contextId && forward({ params: { ...params, pageSize: 1 } }),
    );
    expect(run.cell('list-filter-paging').outcome).toBe('pass');
  });

  test('asking for fewer calls with Retry-After', async () => {
    let sends = 0;
    const busy = () => new Response('Busy', { status: 503, headers: { 'Retry-After': '1' } });
    const run = await runOn((call) => isSend(call) && ++sends > 1 && busy());
    expect([run.failed, run.cell('send-invalid').outcome]).toEqual([[], 'skipped']);
  });

  test.for([
    ['for good', (reads) => reads === 1, 'skipped'],
    ['on every other read, as replicas do', (reads) => reads % 2 === 1, 'fail'],
  ])('purging a task, unlike losing it: %s', async ([, isFound, outcome]) => {
    const task = { id: 'own', contextId: 'c', status: { state: 'TASK_STATE_WORKING' } };
    let [sends, reads] = [0, 0];
    const run = await runOn(({ method, params, result, error }) => {
      if (method === 'SendMessage' && ++sends === 1) return result({ task });
      return method === 'GetTask' && params.id === 'own' && (isFound(++reads) ? result(task) : error(-32001));
    });
    expect(run.cell('get-task').outcome).toBe(outcome);
  });
});

describe('one cause gives one failure', () => {
  const expectOnly = (run, reason) => {
    expect(run.failed).toEqual(['iface-answers']);
    expect(run.cells.find(({ outcome }) => outcome === 'fail').reason).toMatch(reason);
    for (const { outcome, reason } of run.cells) if (outcome === 'skipped') expect(reason).toBeTruthy();
  };
  const passedOnInterfaces = (run) =>
    [
      ...new Set(
        run.cells
          .filter((cell) => cell.column !== 'Agent' && cell.outcome === 'pass')
          .map(({ rule }) => rule),
      ),
    ].sort();

  test('a port that refuses, for two interfaces', async () => {
    const url = await closedPort();
    const supportedInterfaces = both.bindings.map((protocolBinding) => ({
      url,
      protocolBinding,
      protocolVersion: '1.0',
    }));
    const run = await (await bent(() => {}, { card: () => ({ supportedInterfaces }) })).check({
      allowTasks: true,
    });
    expectOnly(run, /refused the connection/);
    expect(passedOnInterfaces(run)).toEqual([]);
  });

  test.for([['JSONRPC'], ['HTTP+JSON']])('a web page in place of %s', async (bindings) => {
    const page = () =>
      new Response('<h1>Not found</h1>', { status: 404, headers: { 'content-type': 'text/html' } });
    const run = await (await bent(onCalls(page), { bindings })).check({ allowTasks: true });
    expectOnly(run, /does not answer as .*HTTP 404/);
    expect(passedOnInterfaces(run)).toEqual([]);
  });

  test('another version than the card says', async () => {
    const { check } = await bent(onCalls((call) => call.forward({ headers: { 'a2a-version': '0.3' } })));
    expectOnly(await check({ allowTasks: true }), 'It answers in 0.3, though the card says JSON-RPC 1.0.');
  });

  test('missing credentials, which still show that they are enforced', async () => {
    const run = await (await bent(onCalls(unauthorized), { ...both, card: () => secured })).check({
      allowTasks: true,
    });
    expectOnly(run, /credentials|needs "key"/);
    expect(run.passed).toContain('auth-enforced');
    expect(run.passed).not.toContain('task-not-found');
  });

  test('silence, which is waited for once and not asked again', async () => {
    const { agent, check } = await bent(onCalls(never), both);
    expectOnly(await check({ allowTasks: true, timeoutSeconds: 2 }), /silent for 2/);
    expect(agent.calls.filter(({ path }) => path.startsWith('/a2a'))).toHaveLength(2);
  });

  test('a 503, which is not retried', async () => {
    const { agent, check } = await bent(onCalls(() => new Response(null, { status: 503 })));
    expectOnly(await check(), /HTTP 503/);
    expect(agent.calls.filter(({ method }) => method === 'GetTask')).toHaveLength(1);
  });

  test('an agent that dies in the middle of the run', async () => {
    let dead = false;
    const { check } = await bent(
      onCalls((call) => {
        dead ||= isSend(call);
        if (dead) throw new Error('Hang up.');
      }),
    );
    expectOnly(await check({ allowTasks: true }), /stopped answering during the run/);
  });

  test.for([
    ['fails', (call) => call.error(-32603)],
    ['never answers', never],
  ])('an agent that %s every message is sent only one', async ([, bend]) => {
    const { agent, check } = await bent((call) => isSend(call) && bend(call));
    const run = await check({ allowTasks: true, timeoutSeconds: 4 });
    expect(run.failed).toEqual(['send-basic']);
    expect(run.cell('send-invalid').outcome).toBe('skipped');
    expect(agent.calls.filter(isSend)).toHaveLength(1);
  });
});

describe('an unmet precondition', () => {
  test('skips the probes of tasks on an agent that answers with messages', async () => {
    const { check } = await bent((call) => isSend(call) && call.result(events.message('Hi')));
    const run = await check({ allowTasks: true });
    for (const id of ['get-task', 'cancel-running', 'terminal-refuses', 'list-filter-paging', 'push-config'])
      expect(run.cell(id)).toMatchObject({
        outcome: 'skipped',
        reason: expect.stringContaining('with a message'),
      });
  });

  test('is what a task that takes too long is, and it is cancelled afterwards', async () => {
    const { agent, check } = await bent(() => {});
    const run = await check({
      allowTasks: true,
      timeoutSeconds: 5,
      prompts: { usual: 'Work for 600 seconds' },
    });
    expect(run.failed).toEqual([]);
    expect(run.cell('get-task').outcome).toBe('skipped');
    expect(new Set(await statesAt(agent))).not.toContain('TASK_STATE_WORKING');
  });

  test('keeps a loopback webhook from an agent that refuses it', async () => {
    const { check } = await bent(
      (call) => /"url":"http/.test(JSON.stringify(call.params ?? {})) && call.error(-32602),
    );
    const run = await check({ allowTasks: true });
    expect(run.failed).toEqual([]);
    expect(run.cell('push-delivery')).toMatchObject({
      outcome: 'skipped',
      reason: expect.stringContaining('refuses'),
    });
  });

  test('is what a binding that we do not speak is', async () => {
    const foreign = {
      url: 'wss://agent.test',
      protocolBinding: 'https://example.test/ws',
      protocolVersion: '1.0',
    };
    const agent = await startAgent((_request, reply) => reply.error(-32001, 'No such task.'), {
      card: (origin) =>
        cardFor(origin, { supportedInterfaces: [...cardFor(origin).supportedInterfaces, foreign] }),
    });
    const { cells, columns } = await (await checkAt(agent.url)).check();
    const outcomes = cells.filter(({ column }) => column === columns[2].name).map(({ outcome }) => outcome);
    expect(new Set(outcomes)).toEqual(new Set(['skipped']));
  });

  test('leaves a hand-written 0.3 agent that can only send worth probing', async () => {
    const message = { kind: 'message', messageId: 'm', role: 'agent', parts: [{ kind: 'text', text: 'Hi' }] };
    const agent = await startAgent(
      ({ json }, reply) =>
        json?.method === 'message/send' ? reply.result(message) : reply.error(-32601, 'Unknown.'),
      { card: (origin) => legacyCardFor(`${origin}/rpc`, { capabilities: {} }) },
    );
    const run = await (await checkAt(agent.url)).check({ allowTasks: true });
    expect(run.cell('iface-answers').reason).toBe(
      'The interface has no method or path to get a task or cancel a task.',
    );
    expect(run.cell('task-not-found').outcome).toBe('skipped');
    expect(run.cell('send-basic').outcome).toBe('pass');
  });
});

test('a mock that wants credentials fails nothing once they are saved', async () => {
  const card = cardFor('http://agent.test/rpc', secured);
  const { app, agentId, url } = await startMock({ card });
  await saveKey({ app, agentId, agent: { url } }, 'mock-credential');
  const { cells } = await app.call('conformance.check', { agentId, allowTasks: true });
  expect(cells.filter(({ outcome }) => outcome === 'fail')).toEqual([]);
  expect(cells.find(({ rule }) => rule === 'auth-enforced').outcome).toBe('pass');
});

test('the built-in demo agent is started for a run, and fails no read', async () => {
  const app = openApp();
  const { id: agentId } = await app.call('agents.addDemo');
  const { counts } = await app.call('conformance.check', { agentId });
  expect(counts.fail).toBe(0);
  expect(counts.pass).toBeGreaterThan(50);
});
