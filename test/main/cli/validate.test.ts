import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import {
  cardFor,
  closedPort,
  closeServers,
  legacyCardFor,
  sendJson,
  startServer,
} from '../../support/agents';
import { openApp, tempDir } from '../../support/app';
import { runCli } from '../../support/cli';
import { newSigner } from '../../support/signing';

afterEach(closeServers);

const address = 'https://agent.example.com/a2a';
const card = (overrides = {}) => cardFor(address, overrides);

/** Writes these files, and gives a function that runs the command among them. */
function among(files) {
  const cwd = tempDir();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  }
  return (line, input = '') => runCli(line.split(' '), { cwd, input });
}

describe('validate', () => {
  test("judges a folder's cards, and an unreadable one fails with its place", async () => {
    const run = among({
      'cards/a.json': card(),
      'cards/B.JSON': '{\n  "name": "x",\n}',
      'cards/notes.txt': '',
    });
    const { code, json } = await run('validate cards --json');
    expect(code).toBe(1);
    expect(json.results).toMatchObject([
      { target: join('cards', 'B.JSON'), ok: false, findings: [{ rule: 'card-json', line: 2 }] },
      { ok: true, findings: [], sha256: expect.stringMatching(/^[\da-f]{64}$/) },
    ]);
  });

  test('exits by the verdict, the usage, or the only target being out of reach', async () => {
    const run = among({ 'warned.json': card({ defaultInputModes: ['text'] }) });
    const lines = [
      'warned.json',
      'warned.json --fail-on warning',
      'warned.json gone.json',
      '--json',
      'warned.json --json --format html',
      'gone.json',
      await closedPort(),
    ];
    const ends = await Promise.all(lines.map((line) => run(`validate ${line}`)));
    expect(ends.map(({ code }) => code)).toEqual([0, 1, 1, 2, 2, 3, 3]);
    expect(ends[1].stdout).toMatch(
      /^FAIL warned.json\n {2}warning media-types at \d+:\d+.*Failed: 1 warning\.\n$/s,
    );
  });

  test('reads a Nacos scan from standard input, in order, with no secret in the report', async () => {
    const server = await startServer((_request, response) => sendJson(response, card()));
    const urls = [
      await closedPort(),
      `${server.url.replace('//', '//me:hunter2@')}/card.json?key=very-secret-1`,
      './a.json',
    ];
    const scan = JSON.stringify({ agents: urls.map((url) => ({ name: 'Agent', url })) });
    const { code, json, stdout } = await among({ 'a.json': card() })('validate --targets - --json', scan);
    expect(code).toBe(1);
    expect(json.results.map(({ ok, error }) => error?.code ?? ok)).toEqual([
      'refused',
      true,
      'invalid-input',
    ]);
    expect(stdout).not.toMatch(/hunter2|very-secret/);
  });

  test('holds cards to a key from a file or a URL, and fetches none for a file unasked', async () => {
    const { sign, keySet } = await newSigner();
    const keys = await startServer((_request, response) => sendJson(response, keySet));
    const signed = await sign(card(), keys.url);
    const run = among({
      'c/1.json': signed,
      'c/2.json': { ...signed, name: 'Other' },
      'c/3.json': card(),
      'key.jwk': keySet,
    });
    const verdicts = async (options) =>
      (await run(`validate c --json${options}`)).json.results.map(({ ok }) => ok);
    expect(await verdicts('')).toEqual([true, true, true]);
    expect(await verdicts(' --key key.jwk')).toEqual([true, false, false]);
    expect(keys.requests).toHaveLength(0);
    expect(await verdicts(` --key ${keys.url}`)).toEqual([true, false, false]);
    expect(await verdicts(' --fetch-keys')).toEqual([true, false, true]);
    expect(keys.requests).toHaveLength(2);
  });
});

describe('diff', () => {
  test('passes an upgrade, fails a removal, and names a card that it cannot read', async () => {
    const upgraded = card({
      supportedInterfaces: [{ url: address, protocolBinding: 'JSONRPC', protocolVersion: '0.3' }],
    });
    const run = among({
      'old.json': legacyCardFor(address),
      'new.json': upgraded,
      'less.json': { ...upgraded, skills: [] },
    });
    expect((await run('diff old.json new.json')).code).toBe(0);
    expect(await run('diff old.json less.json --json')).toMatchObject({
      code: 1,
      json: {
        changes: expect.arrayContaining([
          expect.objectContaining({ pointer: '/skills/0', impact: 'breaking' }),
        ]),
      },
    });
    expect(await run('diff old.json -', '{')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('line 1'),
    });
  });
});

test('with a workspace, waivers hold, drift shows, and versions have names', async () => {
  const app = openApp();
  let served = card({ name: 'Orders', version: undefined });
  const server = await startServer((_request, response) => sendJson(response, served));
  const { id: agentId, cardId } = await app.add(`${server.url}/card.json`);
  await app.call('qa.waive', { agentId, rule: 'card-required', reason: 'Agreed' });
  await app.call('qa.approve', { agentId, cardId });
  const { workspace } = await app.call('app.info');
  const run = (...args) => runCli([...args, '--workspace', workspace.path, '--json']);
  served = { ...served, capabilities: {} };

  const stored = await run('validate', 'Orders');
  expect(stored).toMatchObject({ code: 0, json: { results: [{ ok: true, drift: [] }] } });
  expect(stored.json.results[0].findings[0]).toMatchObject({ level: 'error', waived: 'Agreed' });
  for (const args of [['--refresh'], [`${server.url}/card.json`]]) {
    const { code, json } = await run('validate', ...args);
    expect([code, json.results[0].drift[0].impact]).toEqual([0, 'breaking']);
  }
  expect((await run('diff', 'Orders@approved', 'Orders')).code).toBe(1);
  expect((await run('diff', 'Orders@1', 'Orders@previous')).json.changes).toEqual([]);
  expect((await run('diff', 'Orders@3', 'Orders')).json.error.message).toContain('has 2 versions');
});

describe('a failure', () => {
  test.each([
    ['validate --format json', 2, 'invalid-input'],
    ['validate --format=JSON --no-such-option', 2, 'invalid-input'],
    ['diff a.json gone.json --format json', 3, 'file'],
    ['validate gone.json --json', 3, 'file'],
  ])('of `%s` is JSON with an error', async (line, exitCode, code) => {
    const result = await among({ 'a.json': card() })(line);
    expect([result.code, JSON.parse(result.stdout).error.code]).toEqual([exitCode, code]);
  });
});
