import { expect, it, onTestFinished, vi } from 'vitest';
import { reportFormats } from '#shared/review';
import { events, sendJson } from '../../support/agents';
import { bytesOnDisk, openApp } from '../../support/app';
import { startFakeNacos } from '../../support/nacos/fake.js';
import { startReplica } from '../../support/nacos/services';
import { connectTo } from '../../support/nacos/steps';
import { startProxy } from '../../support/network';
import { approve, clientSecret, startProvider } from '../../support/oidc';
import { base64, createPki } from '../../support/pki';
import { failuresOf, scenarioFor } from '../../support/scenarios';
import { authFor, formsOf, schemes, securedBy, startSecuredAgent } from '../../support/secured';
import { startModel, teamSteps, toolCall } from '../../support/teams';

const canary = (name) => `canary/${name}+7Qz=&`;
const page = { offset: 0, limit: 1000 };

/** Repeats all that it has ever been sent, in every way that an agent can. */
function echoing(heard: Set<string>) {
  return ({ headers, path, json }, reply) => {
    const login = headers.authorization?.startsWith('Basic ') ? atob(headers.authorization.slice(6)) : '';
    const query = [...new URL(path, 'http://agent.test').searchParams.values()];
    for (const value of [...Object.values<string>(headers), path, login, ...query]) heard.add(value);
    const webhook = json?.params?.configuration?.taskPushNotificationConfig;
    // Only the answer to the call that brought them can be searched for a webhook's secrets.
    const all = [...heard, webhook?.token, webhook?.authentication.credentials].join(' ');
    reply.response.setHeader('x-echo', all.slice(-6000));
    if (json?.method === 'GetExtendedAgentCard') return reply.result({ name: 'Extended', description: all });
    if (json?.method === 'ListTaskPushNotificationConfigs') return reply.error(-32603, headers['x-key']);
    if (json?.method === 'GetTask') return reply.result(events.task('completed', { message: all }).task);
    if (json?.params?.message?.parts[0].text === 'refuse') {
      return sendJson(reply.response, { error: { code: 1, message: all } }, 401, {
        'www-authenticate': `Bearer ${headers['x-key']}`,
      });
    }
    const pieces = all
      .match(/.{1,7}/g)
      .map((piece) => events.chunk(piece, { artifactId: 'pieces', append: true }));
    const file = {
      artifactId: 'file',
      parts: [{ raw: base64(all) }, { data: { all } }, { text: encodeURIComponent(all) }],
    };
    reply.stream([events.task('working', { artifacts: [file] }), ...pieces, events.status('completed', all)]);
  };
}

/** A lead whose model repeats its key to a member, in its answer, and in an error. */
async function runLead(app, agentId) {
  const model = await startModel((step, { headers: { authorization }, json }, response) => {
    if (step === 0) return [toolCall(json.tools[0].function.name, { message: authorization })];
    return model.requests.length === 2 ? sendJson(response, { error: authorization }, 401) : authorization;
  });
  const definition = { name: 'Led', mode: 'lead', members: [{ agentId, instruction: '' }], request: 'go' };
  const team = await app.call('teams.save', {
    team: { ...definition, lead: model.lead },
    key: canary('model'),
  });
  const { run, rested } = teamSteps(app);
  const { id: runId } = await run(team);
  await app.call('teams.continue', { runId });
  expect((await rested(runId)).text).toMatch(/^Bearer \*+$/);
  expect(model.requests[0].headers.authorization).toBe(`Bearer ${canary('model')}`);
  await app.call('teams.get', { teamId: team.id });
}

async function readEverything(app, agentId, turns) {
  await app.call('agents.get', { agentId });
  await app.call('auth.status', { agentId });
  await app.call('auth.needed');
  await app.call('network.status');
  await app.call('workspace.search', { query: 'canary' });
  await app.call('traffic.search', { query: 'canary' });
  await app.call('traffic.har');
  await app.call('portable.export');
  await app.call('tasks.known', { unfinished: false, ...page });
  await expect(app.call('push.list', { agentId, taskId: 'task-1' })).rejects.toThrow('********');
  await app.call('tasks.get', { agentId, taskId: 'task-1' });
  await app.call('workspace.saveCopy', { path: `${app.home}/copy` });
  for (const { conversationId } of turns) await app.call('chat.turns', { conversationId, limit: 100 });
  for (const { cardId } of (await app.call('qa.versions', { agentId, ...page })).items)
    await app.call('qa.card', { cardId });
  for (const format of reportFormats) await app.call('qa.report', { agentId, format });
  for (const { id: exchangeId } of (await app.call('traffic.list', page)).items) {
    for (const name of ['get', 'requestBody', 'transcript'])
      await app.call(`traffic.${name}`, { exchangeId });
    // Some exchanges, such as a token request, cannot be repeated. The refusal is searched too.
    for (const name of ['draft', 'command'])
      await app.call(`traffic.${name}`, { exchangeId }).catch(() => {});
    await app.call('traffic.frames', { exchangeId, ...page });
  }
}

/** Logs in to a registry, and adds an agent from it. Gives the password and the tokens. */
async function useRegistry(app) {
  const nacos = await startFakeNacos({ version: '3.1.0' });
  onTestFinished(() => nacos.close());
  const { operator, draft, check, onboard } = await connectTo(nacos, { app, as: 'reader' });
  const replica = await startReplica();
  await operator.register('orders', replica, { agent_url: replica.url });
  await check();
  await check({ password: canary('mistyped') });
  expect((await app.ask(await onboard(), 'hello')).text).toBe(replica.answer);
  await app.call('registries.list');
  return [draft.password, canary('mistyped'), ...nacos.state.tokens.keys()];
}

it('lets no kind of secret reach the disk, a log, an export or the window', async () => {
  const logs = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write'));
  const warnings = (['log', 'warn', 'error'] as const).map((level) => vi.spyOn(console, level));
  onTestFinished(() => void vi.restoreAllMocks());
  const [pki, provider, heard] = [createPki(), await startProvider(), new Set<string>()];
  onTestFinished(provider.close);
  const proxy = await startProxy({ login: `pat:${canary('proxy')}` });
  const sso = { openIdConnectSecurityScheme: { openIdConnectUrl: provider.discoveryUrl } };
  const keys = ['header', 'query', 'cookie', 'mtls'];
  const alternatives = ['bearer', 'basic', 'machine', 'user'].map((name) => [name, ...keys]);
  const security = securedBy(alternatives, { ...schemes, machine: sso, user: sso });
  const agent = await startSecuredAgent(security, echoing(heard), { tls: pki.mutual });

  const app = openApp({ openLink: approve });
  const ofRegistry = await useRegistry(app);
  const manual = { mode: 'manual', url: proxy.url, username: 'pat', includesLoopback: true };
  const certificate = {
    files: [pki.client.cert, pki.client.key].map(base64),
    passphrase: canary('passphrase'),
  };
  await app.call('network.setProxy', { proxy: manual, password: canary('proxy') });
  await app.call('network.trust', { name: 'ca.pem', base64: base64(pki.ca + pki.client.key) });
  await app.call('network.addClientCertificate', { address: agent.url, ...certificate });
  const auth = await authFor(app, agent.url, { cardHeaders: { 'X-Card': canary('card') } });
  heard.add(agent.requests[0].headers['x-card']);
  for (const name of ['bearer', 'header', 'query', 'cookie']) await auth.save(name, canary(name));
  await auth.save('basic', canary('basic'), 'pat');
  await auth.call('auth.saveCertificate', certificate);
  await auth.call('auth.saveHeaders', { headers: { 'X-Own': canary('own') } });
  await auth.call('auth.signIn', {
    scheme: 'machine',
    client: { flow: 'clientCredentials', clientId: 'machine', scopes: 'read' },
    clientSecret,
  });
  await auth.call('auth.signIn', {
    scheme: 'user',
    client: { flow: 'authorizationCode', clientId: 'desktop', scopes: 'openid read' },
  });

  const turns = [];
  for (const requirement of alternatives) {
    await auth.call('auth.choose', { requirement });
    turns.push(await auth.ask());
  }
  expect(turns.map(({ reply }) => reply.state)).toEqual(alternatives.map(() => 'completed'));
  await auth.call('auth.extendedCard');
  await auth.call('auth.choose', { requirement: alternatives[0] });
  turns.push(await auth.ask('refuse'));
  // Each fails, so that its reason and its evidence repeat what the agent said.
  for (const text of ['hello', 'refuse']) {
    const expectations = [
      { kind: 'contains', text: 'absent' },
      { kind: 'data', pointer: '/all', equals: 1 },
      { kind: 'no-errors' },
    ];
    const { run } = await scenarioFor(app, auth.agentId, [{ text, expect: expectations }], { name: text });
    expect(failuresOf(await run())).not.toEqual([]);
  }
  const pasted = await auth.ask(`My key is ${canary('header')}`);
  await app.call('scenarios.fromConversation', { conversationId: pasted.conversationId, name: 'Pasted' });
  await expect(
    app.call('variables.save', { name: 'staging', values: { key: canary('header') } }),
  ).rejects.toThrow('credential');
  const authentication = { scheme: 'Bearer', credentials: canary('webhook') };
  const pushConfig = { url: `${agent.url}/hook`, token: canary('push'), authentication };
  turns.push(await app.ask(auth.agentId, 'hello', { options: { pushConfig } }));
  expect(agent.calls().at(-1).json.params.configuration.taskPushNotificationConfig).toMatchObject(pushConfig);
  await auth.call('doctor.ofAgent');
  await runLead(app, auth.agentId);
  await readEverything(app, auth.agentId, turns);

  const accessTokens = provider.issued.map(({ access_token }) => access_token);
  const echoed = [
    ...['bearer', 'basic', 'header', 'query', 'cookie', 'own', 'card'].map(canary),
    ...accessTokens,
  ];
  expect(echoed.filter((secret) => ![...heard].join().includes(secret))).toEqual([]);
  const others = [
    ...ofRegistry,
    canary('push'),
    canary('webhook'),
    canary('model'),
    canary('proxy'),
    canary('passphrase'),
    clientSecret,
    provider.issued[1].refresh_token,
    pki.client.key.split('\n')[20],
  ];

  // The journal is there only while the workspace is open.
  const whileOpen = bytesOnDisk(app.home);
  await app.close();
  const written = [...logs, ...warnings].flatMap(({ mock }) => mock.calls.flat()).join();
  const places = { whileOpen, closed: bytesOnDisk(app.home), window: JSON.stringify(app.received), written };
  for (const [place, text] of Object.entries(places)) {
    expect(
      [...echoed, ...others].flatMap(formsOf).filter((form) => text.includes(form)),
      place,
    ).toEqual([]);
  }
  expect(places.window).toContain('pat:********');
});
