import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { closeServers } from '../../support/agents';
import { openApp, tempDir } from '../../support/app';
import { runCli, startCli } from '../../support/cli';
import * as field from '../../support/field-agents';
import { startProxy } from '../../support/network';

afterEach(closeServers);

const send = (url, ...options) => runCli(['send', url, 'hi', '--json', ...options]);
const card = (url, ...options) => runCli(['card', url, '--json', ...options]);
const messages = ({ json }) => json.findings.map(({ message }) => message).join('\n');
const sent = (agent) => agent.calls().filter(({ json }) => json.method.startsWith('Send'));
/** The options of the first remedy, as a shell would pass them. */
const optionsIn = (hint) => /--endpoint .*/.exec(hint)[0].replaceAll("'", '').split(' ');

function caFile(ca) {
  const path = join(tempDir(), 'ca.pem');
  writeFileSync(path, ca);
  return path;
}

describe('send gives the answer of an agent that', () => {
  it.each(Object.entries({ ...field.answering, ...field.reported }))('%s', async (_name, row) => {
    const { url } = await row.start();
    const result = await send(url);
    expect([result.code, result.json.text.split(/\n+/)]).toEqual([0, row.texts ?? [field.answer]]);
    if (row.onReply) expect(messages(result)).toContain(row.onReply);
    if (row.onCard) expect(messages(await card(url))).toContain(row.onCard);
    if (row.attempts)
      expect((await card(url)).json.attempts.map(({ status }) => status)).toEqual(row.attempts);
  });
});

describe('send and doctor offer options that work for an agent that', () => {
  it.each(Object.entries(field.misdirected))('%s', async (_name, { start, says, remedy, step, onCard }) => {
    const { url } = await start();
    const { error } = (await send(url)).json;
    expect(error).toMatchObject({
      message: expect.stringMatching(says),
      hint: expect.stringMatching(remedy),
    });
    expect((await send(url, ...optionsIn(error.hint))).json.text).toBe(field.answer);
    if (onCard) expect(messages(await card(url))).toContain(onCard);

    const { code, json } = await runCli(['doctor', url, '--json']);
    const cause = json.steps.find(({ outcome }) => outcome === 'fail');
    expect([code > 0, cause.name, optionsIn(cause.fix)]).toEqual([true, step, optionsIn(error.hint)]);
    expect((await runCli(['doctor', url, ...optionsIn(cause.fix)])).code).toBe(0);
  });
});

describe('send names the failure of an agent that', () => {
  it.each(Object.entries(field.refusing))('%s', async (_name, { start, says, option }) => {
    const agent = await start();
    const { code, json } = await send(agent.url);
    expect([code, json.error.message, sent(agent).length]).toEqual([1, expect.stringMatching(says), 1]);
    if (option) expect(json.error.hint).toContain(option);
  });
});

it('a card behind a token needs credentials, and is found at its exact URL with them', async () => {
  const { url } = await field.guardedCard();
  expect(await card(url)).toMatchObject({
    code: 3,
    json: { error: { code: 'needs-credentials', hint: expect.stringContaining('--card-header') } },
  });
  const { json } = await card(url, '--card-header', `Authorization: Bearer ${field.token}`);
  expect(json.attempts).toMatchObject([{ url, status: 200 }]);
});

it('a private CA is named, and one option trusts it', async () => {
  const { url, ca } = await field.privateAuthority();
  expect((await send(url)).json.error).toMatchObject({
    code: 'tls',
    message: expect.stringContaining('Test Root CA'),
    hint: expect.stringContaining('--ca'),
  });
  const { code, json } = await runCli(['doctor', url, '--json']);
  expect([code, json.steps[2]]).toMatchObject([
    3,
    { name: 'tls', outcome: 'fail', fix: expect.stringContaining('--ca') },
  ]);
  expect((await send(url, '--ca', caFile(ca))).json.text).toBe(field.answer);
});

it('behind a TLS proxy, a POST stays a POST, and the doctor sends no credential in clear', async () => {
  const agent = await field.behindTlsProxy();
  const trust = ['--ca', caFile(agent.ca)];
  const { json } = await runCli([
    'doctor',
    agent.url,
    '--json',
    '--header',
    `X-Key: ${field.token}`,
    ...trust,
  ]);
  expect(json.steps[4]).toMatchObject({
    outcome: 'fail',
    fix: expect.stringContaining(`--endpoint '${agent.url}/rpc'`),
  });
  expect(agent.plain.requests).toEqual([]);

  const result = await send(agent.url, ...trust);
  expect([result.json.text, sent(agent).length]).toEqual([field.answer, 1]);
  expect(messages(result)).toContain('redirects with 302');
});

it('behind a TLS proxy on another machine, a credential goes in clear only with a warning', async () => {
  const agent = await field.behindTlsProxy('agent.test');
  const network = ['--ca', caFile(agent.ca), '--proxy', (await startProxy()).url];
  const { stderr } = await send(
    `https://agent.test:${agent.port}`,
    '--header',
    `X-Key: ${field.token}`,
    ...network,
  );
  expect(stderr).toContain(`warning: http://agent.test:${agent.plain.port} is not encrypted`);
});

it('a silent agent is waited for, and gets the message once', async () => {
  const agent = await field.silent();
  const { result } = startCli(['send', agent.url, 'hi', '--json']);
  await vi.waitUntil(() => sent(agent).length > 0);
  const impatient = await send(agent.url, '--timeout', '3');
  expect(impatient.json).toMatchObject({
    state: 'unknown',
    error: { code: 'timeout', hint: expect.stringContaining('--timeout') },
  });
  agent.speak();
  expect([(await result).json.text, sent(agent).length]).toEqual([field.answer, 2]);
});

it("a scheme in the other version's encoding is filled all the same, with a finding", async () => {
  const { url } = await field.otherEncoding();
  expect((await card(url)).json.findings).toContainEqual(
    expect.objectContaining({ pointer: expect.stringMatching(/^\/securitySchemes\/key/) }),
  );
  const { json } = await runCli(['send', url, 'hi', '--json', '--auth', 'key=env:KEY'], {
    env: { KEY: field.token },
  });
  expect(json.text).toBe(field.answer);
});

it('a task that asks for input is continued by its id', async () => {
  const { url } = await field.inquisitive();
  const { json } = await send(url);
  expect(json).toMatchObject({ state: 'input-required', text: 'Which city?' });
  expect((await send(url, '--task', json.taskId)).json).toMatchObject({
    state: 'completed',
    text: field.answer,
  });
});

it("uses the app's authorities and proxy when asked to, and an option before either", async () => {
  const [{ url, ca }, proxy, app] = [await field.privateAuthority(), await startProxy(), openApp()];
  await app.call('network.trust', { name: 'ca.pem', base64: btoa(ca) });
  await app.call('network.setProxy', { proxy: { mode: 'manual', url: proxy.url, includesLoopback: true } });
  const run = async (...options) =>
    (await runCli(['card', url, ...options], { env: { A2A_LOUPE_HOME: app.home } })).code;
  expect([await run(), await run('--app-network', '--no-proxy'), proxy.asked]).toEqual([3, 0, []]);
  expect(await run('--app-network')).toBe(0);
  expect(proxy.asked).not.toEqual([]);
});
