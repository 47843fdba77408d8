import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { probes } from '#main/checks/probes/catalogue';
import { startDemoAgent } from '#main/mock/demo';
import { bindingLabel } from '#shared/a2a/protocol';
import { bent, checkAt, isSend, saveKey, secured, unauthorized } from './setup';

const withMessage = (call, fields) =>
  call.forward({ params: { ...call.params, message: { ...call.message, ...fields } } });
const extension = { uri: 'https://example.test/ext/v1', required: true, description: 'A test.' };
const capabilities = (more) => (card) => ({ capabilities: { ...card.capabilities, ...more } });
const hasKey = (call) => call.verb === 'GET' || /^(alice|bob)-secret$/.test(call.headers['x-key']);
const on = (method, bend) => (call) => call.method === method && bend(call);
const orElse = async (call, code, instead) => {
  const reply = await call.forward();
  return (await reply.clone().json()).error?.code === code ? instead() : reply;
};

/** For each probe: one behaviour bent, and what the probe says of it. */
const breaches = {
  'card-discovery': {
    bend: (call) =>
      call.path.startsWith('/.well-known') &&
      (call.path.endsWith('/agent.json') ? call.serveCard() : new Response(null, { status: 404 })),
    says: 'only at an older address',
    also: ['card-revalidate'],
  },
  'card-revalidate': {
    bend: (call) => call.headers['if-none-match'] && call.serveCard(),
    says: 'gave 200, not 304',
  },
  'iface-answers': {
    bend: on('ListTasks', (call) => call.error(-32601)),
    says: 'no method or path to list tasks',
  },
  'rpc-bad-request': {
    bend: (call) => call.verb === 'POST' && !call.sent && call.error(-32603),
    says: 'Broken JSON gave internal-error, not parse-error',
  },
  'rpc-extras': {
    bend: (call) => Array.isArray(call.sent) && new Response('Oops', { status: 500 }),
    says: 'A batch gave HTTP 500',
  },
  'task-not-found': {
    bend: on('CancelTask', (call) => orElse(call, -32001, () => call.error(-32603))),
    says: 'cancel a task, with a task id that does not exist, gave internal-error',
  },
  'version-negotiation': {
    bend: (call) => call.verb === 'POST' && call.forward({ headers: { 'a2a-version': '1.0' } }),
    says: /99\.0 gave task-not-found|empty A2A-Version was served/,
  },
  'unknown-field': {
    bend: (call) => call.params?.fieldFromTheFuture && call.error(-32602),
    says: 'an extra field',
  },
  'subscribe-verb': {
    bindings: ['HTTP+JSON'],
    bend: (call) =>
      call.verb === 'GET' && call.path.endsWith(':subscribe') && new Response(null, { status: 405 }),
    says: 'does not take GET',
  },
  'auth-enforced': {
    card: () => secured,
    key: 'alice-secret',
    bend: (call) => call.verb === 'POST' && !call.headers['x-key'] && unauthorized(),
    says: 'made-up credentials was served',
  },
  'extended-card': {
    card: (card) => ({
      ...capabilities({ extendedAgentCard: true })(card),
      securitySchemes: secured.securitySchemes,
    }),
    bend: on('GetExtendedAgentCard', async (call) => call.result(await (await call.serveCard()).json())),
    says: 'given to a caller with no credentials',
  },
  'list-shape': {
    bend: on('ListTasks', (call) => call.edit((page) => ({ ...page, pageSize: undefined }))),
    says: 'lacks pageSize',
  },
  'list-bad-params': {
    bend: on('ListTasks', (call) => call.params.pageSize < 0 && call.forward({ params: {} })),
    says: 'page size of -1 gave a result',
  },
  'send-basic': {
    bend: (call) => call.message?.parts?.[0]?.data && call.error(-32005),
    says: 'data, which the card accepts, gave content-type-not-supported',
  },
  'stream-basic': {
    bend: on('SendStreamingMessage', (call) => call.error(-32004)),
    says: 'gave unsupported-operation',
  },
  'list-filter-paging': {
    bend: on(
      'ListTasks',
      (call) =>
        call.params.status === 'TASK_STATE_WORKING' &&
        call.forward({ params: { ...call.params, status: undefined } }),
    ),
    says: 'state filter gives the wrong tasks',
  },
  'terminal-refuses': {
    bend: on('CancelTask', (call) => orElse(call, -32002, () => call.forward({ method: 'GetTask' }))),
    says: 'Cancelling a finished task gave a task',
  },
  'multi-turn': {
    bend: (call) => call.message?.taskId && withMessage(call, { contextId: undefined }),
    says: 'another context',
  },
  'subscribe-live': {
    bend: on('SubscribeToTask', async (call) => {
      const reply = await call.forward();
      if (!reply.headers.get('content-type').includes('event-stream')) return reply;
      return new Response((await reply.body.getReader().read()).value, reply);
    }),
    says: 'ended before its task did',
    also: ['stream-cut-short'],
  },
  'push-config': {
    bend: on('ListTaskPushNotificationConfigs', (call) =>
      call.edit(() => ({ configs: [], nextPageToken: '' })),
    ),
    says: "not in its task's list",
  },
  'push-delivery': {
    bend: on('DeleteTaskPushNotificationConfig', (call) =>
      call.forward({ params: { ...call.params, id: 'other' } }),
    ),
    says: 'called after its config had been deleted',
    also: ['push-config'],
  },
  'cancel-running': {
    bend: on('CancelTask', (call) => call.edit((task) => ({ ...task, id: 'another' }))),
    says: 'did not give the task back',
    also: ['ids-stable'],
  },
  'get-task': {
    bend: on(
      'GetTask',
      (call) => call.params.historyLength === 0 && call.forward({ params: { id: call.params.id } }),
    ),
    says: 'longer than the 0 asked for',
    also: ['history-limit'],
  },
  'send-immediate': {
    options: { prompts: { usual: 'Hello' } },
    bend: on('SendMessage', (call) => {
      vi.advanceTimersByTime(3_600_000);
      const configuration = { ...call.params.configuration, returnImmediately: false };
      return call.forward({ params: { ...call.params, configuration } });
    }),
    stopsClock: true,
    says: 'came back finished',
  },
  'send-edge-input': {
    bend: (call) => call.message?.parts?.[0]?.text?.includes('🙂') && call.error(-32603),
    says: 'beyond ASCII gave internal-error',
  },
  'context-kept': {
    bend: (call) =>
      call.message?.contextId && !call.message.taskId && withMessage(call, { contextId: undefined }),
    says: 'replaced by another',
    also: ['ids-stable'],
  },
  'auth-scope': {
    card: () => secured,
    key: 'alice-secret',
    options: { otherIdentity: { key: 'bob-secret' } },
    bend: (call) => !hasKey(call) && unauthorized(),
    says: 'can be read by the other',
  },
  'capability-off': {
    card: capabilities({ streaming: false }),
    bend: () => {},
    says: 'Undeclared streaming gave a task',
  },
  'extension-required': {
    card: capabilities({ extensions: [extension] }),
    bend: () => {},
    says: 'Leaving out a required extension gave a task',
  },
  'send-invalid': {
    bend: (call) => call.message && !call.message.role && withMessage(call, { role: 'ROLE_USER' }),
    says: 'no role gave a task',
  },
  'send-media-type': {
    bend: (call) => call.message?.parts?.[0]?.filename === 'probe.bin' && call.error(-32603),
    says: 'gave internal-error, not content-type-not-supported',
  },
  'send-unknown-task': {
    bend: (call) =>
      call.message?.taskId && orElse(call, -32001, () => withMessage(call, { taskId: undefined })),
    says: 'does not exist gave a task',
    also: ['ids-stable'],
  },
  'bindings-agree': {
    bindings: ['JSONRPC', 'HTTP+JSON'],
    bend: async (call) => {
      if (!/^\/a2a\/rest\/tasks\/[\w-]+$/.test(call.path)) return undefined;
      const reply = await call.forward();
      return new Response((await reply.text()).replace('"text":"You', '"text":"Thou'), reply);
    },
    says: 'reads differently on JSON-RPC 1.0 and HTTP+JSON 1.0',
    also: ['stream-basic'],
  },
};

describe('an agent that breaks one rule', () => {
  test.for(probes.map(({ id }) => id))('fails %s, and nothing unrelated', async (id) => {
    const { bend, says, also = [], key, stopsClock, ...setup } = breaches[id];
    if (stopsClock) vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const subject = await bent(bend, setup);
    if (key) await saveKey(subject, key);
    const run = await subject.check({ allowTasks: true });

    const failure = run.cells.find(({ rule, outcome }) => rule === id && outcome === 'fail');
    expect(failure?.reason).toMatch(says);
    expect(failure.exchangeIds.length).toBeGreaterThan(0);
    // A bare error object has no ErrorInfo.
    const unrelated = run.failed.filter((rule) => ![id, ...also, 'error-info'].includes(rule));
    expect(unrelated).toEqual([]);
  });
});

describe('a conforming agent', () => {
  const beyondDemo = ['auth-enforced', 'auth-scope', 'extended-card', 'extension-required'];

  test('the demo agent fails nothing on its six interfaces, and passes every probe that applies', async () => {
    const demo = await startDemoAgent();
    onTestFinished(() => demo.close());
    const run = await (await checkAt(demo.url)).check({ allowTasks: true });

    expect(run.cells.filter(({ outcome }) => outcome === 'fail')).toEqual([]);
    expect(run.columns).toHaveLength(7);
    const ids = probes.map(({ id }) => id).filter((id) => !beyondDemo.includes(id));
    const unproven = run.cells.filter(
      ({ rule, column, outcome, reason }) =>
        ids.includes(rule) &&
        !column.endsWith('0.3') &&
        outcome !== 'pass' &&
        !reason.startsWith('Not a rule'),
    );
    expect(unproven).toEqual([]);
    expect([...run.passed]).toEqual(expect.arrayContaining([...ids, 'push-payload', 'stream-closes']));
  });

  test('one with identities, an extended card and a required extension passes the other four', async () => {
    const owners = new Map();
    const subject = await bent(
      async (call) => {
        if (!hasKey(call)) return unauthorized();
        const caller = call.headers['x-key'];
        const mayRead = (id) => (owners.get(id) ?? caller) === caller;
        if (call.method === 'GetExtendedAgentCard') return call.result(await (await call.serveCard()).json());
        if (isSend(call) && !call.headers['a2a-extensions']?.includes(extension.uri))
          return call.error(-32008);
        if (call.method === 'SendMessage') return call.edit(({ task }) => void owners.set(task.id, caller));
        if (call.method === 'GetTask' && !mayRead(call.params.id)) return call.error(-32001);
        if (call.method === 'ListTasks')
          return call.edit((page) => ({ ...page, tasks: page.tasks.filter(({ id }) => mayRead(id)) }));
      },
      {
        card: (card) => ({
          ...secured,
          ...capabilities({ extendedAgentCard: true, extensions: [extension] })(card),
        }),
      },
    );
    await saveKey(subject, 'alice-secret');
    const run = await subject.check({ allowTasks: true, otherIdentity: { key: 'bob-secret' } });

    expect([...run.passed]).toEqual(expect.arrayContaining([...beyondDemo, 'auth-challenge']));
    expect(run.failed.filter((rule) => !['error-info', 'extension-entry'].includes(rule))).toEqual([]);
    expect(JSON.stringify(subject.app.received)).not.toMatch(/(alice|bob)-secret/);
  });
});

test('docs/probes.md is the catalogue (refresh it with vitest -u)', async () => {
  const rows = probes.map(({ id, level, spec, versions, bindings, effect, summary }) => {
    const where = [versions.toReversed().join(', '), bindings?.map(bindingLabel).join(', ')]
      .filter(Boolean)
      .join('; ');
    return `| ${[`\`${id}\``, level, spec, where, effect, summary].join(' | ')} |`;
  });
  const page = `# Probes

<!-- Generated from main/checks/probes/catalogue.ts by test/main/checks/probes/probes.test.ts. -->

A [conformance run](conformance.md) makes these calls on each interface. \`card-discovery\`, \`card-revalidate\` and \`bindings-agree\` run once for the agent. A bare § is specification 1.0.1.

| Effect | The probe | Runs |
|---|---|---|
| none | reads, or names a task that does not exist | always |
| may | sends what the agent ought to refuse, so a lax agent starts work | with consent |
| task | makes tasks | with consent |

| Probe | Level | Spec | Applies to | Effect | Passes when |
|---|---|---|---|---|---|
${rows.join('\n')}

## Adding a probe

Write a \`Probe\` in \`main/checks/probes/\` and list it in \`catalogue.ts\`. It calls the agent through its \`Trial\`, states what must hold with \`expect\`, and calls \`skip\` when a precondition is not met. Add an agent that breaks it to \`test/main/checks/probes/probes.test.ts\`, then refresh this page:

\`\`\`sh
npx vitest run test/main/checks/probes/probes.test.ts -u
\`\`\`
`;
  await expect(page).toMatchFileSnapshot('../../../../docs/probes.md');
});
