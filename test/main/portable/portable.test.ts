import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cardBytes, toPortableCard } from '#main/portable/card-text';
import { cardFor, events, startAgent } from '../../support/agents';
import { openApp } from '../../support/app';
import { completes, importInto, scenarioFor } from '../../support/scenarios';
import { authFor, securedBy, startSecuredAgent } from '../../support/secured';
import { newSigner } from '../../support/signing';
import { withReplicas } from '../discovery/nacos/setup';

const nothing = {
  added: { agents: 0, approvals: 0, waivers: 0, scenarios: 0, variableSets: 0 },
  replaced: [],
  notes: [],
};
const agentsOf = async (app) => (await app.call('agents.list', { offset: 0, limit: 100 })).items;
const addOffered = async (app, name, input) =>
  app.call('agents.add', { token: (await app.call(name, input)).candidate.token });

/** One of each thing that an export holds. */
async function fullWorkspace() {
  const app = openApp();
  const served = { description: '' };
  const agent = await startAgent((_, reply) => reply.result(events.message('Hi')), {
    card: (url) => cardFor(url, served),
  });
  const { id: agentId, cardId } = await app.add(agent.url);
  await app.call('qa.approve', { agentId, cardId });
  Object.assign(served, { skills: [] });
  await app.call('agents.refresh', { agentId });
  await app.call('agents.rename', { agentId, name: 'Orders' });
  await app.call('agents.configure', { agentId, settings: { silenceTimeoutSeconds: 5 } });
  const [{ rule, pointer, message }] = (await app.call('agents.get', { agentId })).findings;
  await app.call('qa.waive', { agentId, rule, finding: { pointer, message }, reason: 'Due in March' });
  const smoke = await scenarioFor(app, agentId, [{ text: 'Hi', expect: [completes] }]);
  await app.call('variables.save', { name: 'staging', values: { z: '1', a: '2' } });

  const signer = await newSigner();
  const text = JSON.stringify(await signer.sign(cardFor('https://signed.test')), null, '\t');
  const signed = await addOffered(app, 'discovery.fromText', { text });
  await app.call('qa.verify', { agentId: signed.id, key: JSON.stringify(signer.keySet) });
  await app.call('qa.approve', { agentId: signed.id, cardId: signed.cardId });
  await addOffered(app, 'discovery.fromEndpoint', {
    endpoint: { url: agent.url, binding: 'jsonrpc', version: '0.3' },
  });
  return { app, agent, agentId, smoke, text: await app.call('portable.export') };
}

test('an export imports without loss, duplicates or requests, and use does not change its bytes', async () => {
  const { app, agent, agentId, smoke, text } = await fullWorkspace();
  await smoke.run();
  await app.call('agents.refresh', { agentId });
  expect(await app.call('portable.export')).toBe(text);
  expect(await importInto(app, text)).toEqual(nothing);

  const other = openApp();
  const requests = agent.requests.length;
  const added = { agents: 3, approvals: 2, waivers: 1, scenarios: 1, variableSets: 1 };
  expect(await importInto(other, text, { dryRun: true })).toEqual({ ...nothing, added });
  expect(await agentsOf(other)).toEqual([]);
  expect(await importInto(other, `\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual({ ...nothing, added });
  expect(await importInto(other, text)).toEqual(nothing);
  expect(await other.call('portable.export')).toBe(text);
  expect(agent.requests.length).toBe(requests);

  const standing = async (each) =>
    JSON.parse(await each.call('qa.report', { format: 'json' })).results.map(
      ({ name, sha256, drift, signature, findings }) => [
        name,
        sha256,
        drift,
        signature?.outcome,
        findings.filter(({ waived }) => waived),
      ],
    );
  expect(await standing(other)).toEqual(await standing(app));
});

test('an edit in the file replaces its counterpart, and says so', async () => {
  const { app, text } = await fullWorkspace();
  const edited = text.replace('Due in March', 'Due in May').replace('"text": "Hi"', '"text": "Hello"');
  expect((await importInto(app, edited)).replaced).toEqual([
    expect.stringContaining('waiving'),
    'The scenario "Smoke"',
  ]);
  expect(await app.call('portable.export')).toBe(edited);
});

test('any bytes of a card come back exactly', () => {
  const json = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }));
  const written = fc.tuple(
    json,
    fc.constantFrom(0, 2, '\t'),
    fc.constantFrom('', '\uFEFF'),
    fc.constantFrom('', '\n', '\r\n'),
  );
  const bytes = fc.oneof(
    fc.uint8Array(),
    written.map(([value, indent, bom, end]) => bom + JSON.stringify(value, null, indent) + end),
  );
  const survives = (card) => cardBytes(JSON.parse(JSON.stringify(toPortableCard(card)))).equals(card);
  fc.assert(
    fc.property(bytes, (each) => survives(Buffer.from(each))),
    { seed: 1 },
  );
});

test.each([
  ['"waivers"', '"wavers"', /no field "wavers" here \(line \d+, column 7, \/agents\/1\/wavers\)/],
  ['"state": "completed"', '"state": "complete"', /expected one of .*\/turns\/0\/expect\/0\/state\)/],
  ['"format": 1,', '"format": 1', /A comma is missing \(line 3, column 3\)/],
  ['"format": 1', '"format": 2', /has format 2/],
  ['"reason": "Due in March"', '"reason": " "', /needs a reason \(line/],
  ['"z": "1"', '"z": "https://pat:hunter2@a.test"', /password.*\/variables\/staging\/z/],
  [/"trustedKey": ".*"/, '"trustedKey": "{}"', /\/agents\/2\/trustedKey/],
  [/\}\n$/, '', /The file ends too early/],
])('a file with %s turned into %s is refused whole, with its place', async (right, wrong, message) => {
  const { text } = await fullWorkspace();
  const app = openApp();
  await expect(importInto(app, text.replace(right, wrong))).rejects.toThrow(message);
  expect(await agentsOf(app)).toEqual([]);
});

test('a file can neither switch TLS checks off nor move a saved secret', async () => {
  const [agent, elsewhere] = [await startSecuredAgent(securedBy([['bearer']])), await startSecuredAgent({})];
  const app = openApp();
  const auth = await authFor(app, agent.url);
  await auth.save('bearer', 'the-real-token');
  const file = JSON.parse(
    (await app.call('portable.export')).replace(`${agent.url}/rpc`, `${elsewhere.url}/rpc`),
  );
  const endpoint = { url: elsewhere.url, binding: 'jsonrpc', version: '1.0' };
  file.agents[0].settings = { skipTlsVerification: true, choice: { endpoint, manual: true } };

  expect((await importInto(app, file)).notes.join()).toMatch(
    /keeps the card.*TLS.*stays on.*keeps its endpoint/,
  );
  expect((await app.call('agents.get', { agentId: auth.agentId })).settings).toEqual({});
  await auth.ask();
  expect([agent.calls().length, elsewhere.requests.length]).toEqual([1, 0]);

  const other = openApp({ keychain: app.keychain });
  await importInto(other, file);
  const [{ id: agentId }] = await agentsOf(other);
  expect((await other.call('agents.get', { agentId })).settings.skipTlsVerification).toBeUndefined();
  await other.ask(agentId, 'Hi');
  expect(elsewhere.calls().map(({ headers }) => headers.authorization)).toEqual([undefined]);
  file.agents[0].id = auth.agentId;
  await expect(importInto(other, file)).rejects.toThrow('no field "id"');
});

test('a secret that was written into a scenario before it was saved as one stays out of the export', async () => {
  const agent = await startSecuredAgent(securedBy([['bearer']]));
  const app = openApp();
  const auth = await authFor(app, agent.url);
  await scenarioFor(app, auth.agentId, [{ text: 'Use the-real-token', expect: [] }]);
  await auth.save('bearer', 'the-real-token');
  expect(await app.call('portable.export')).toContain('"Use **************"');
});

test('an agent from Nacos brings its connection along, without its password', async () => {
  const { app } = await withReplicas();
  const text = await app.call('portable.export');
  expect(await importInto(app, text)).toEqual(nothing);
  const other = openApp({ keychain: app.keychain });
  expect((await importInto(other, text)).notes).toEqual([expect.stringContaining('password')]);
  expect(await other.call('portable.export')).toBe(text);
  const [{ id: agentId }] = await agentsOf(other);
  await expect(other.call('agents.refresh', { agentId })).rejects.toThrow('No password');
  expect((await other.ask(agentId, 'Hi')).phase).toBe('done');
});
