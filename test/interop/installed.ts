import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { answerIn, closeServers, startAgent } from '../support/agents';

export const run = promisify(execFile);

/** Outside the checkout, so that nothing can be found in its node_modules, and with a space in its name. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'a2a loupe '));
  afterAll(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** What any installed copy must do. `executable` need not exist until the tests run. */
export function testCommand(executable: string) {
  const cwd = scratchFolder();
  const options = { cwd, env: { ...process.env, A2A_LOUPE_HOME: join(cwd, 'data') } };
  afterAll(closeServers);

  test('validate passes a correct card', async () => {
    const agent = await startAgent(() => {});
    const { stdout } = await run(executable, ['validate', agent.url], options);
    expect(stdout).toContain(`PASS ${agent.url}`);
  });

  test('send prints the answer', async () => {
    const agent = await startAgent((_request, reply) => reply.stream(answerIn('Hello, ', 'world')));
    const { stdout } = await run(executable, ['send', agent.url, 'Hello'], options);
    expect(stdout).toContain('Hello, world');
  });

  test('serve opens a workspace, and serves the page and its script', async () => {
    const host = spawn(executable, ['serve', '--no-open'], {
      ...options,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const ended = once(host, 'exit');
    onTestFinished(() => void host.kill());
    const [line] = await Promise.race([once(createInterface(host.stdout), 'line'), ended]);
    expect(line).toEqual(expect.stringContaining('http://'));

    const [url] = line.match(/http:\S+/);
    const page = await (await fetch(url)).text();
    const script = await fetch(new URL(page.match(/<script[^>]* src="(.*?)"/)[1], url));
    expect(script.headers.get('content-type')).toContain('javascript');
    await script.arrayBuffer();
    host.kill();
    expect(await ended).toEqual([0, null]);
  });
}
