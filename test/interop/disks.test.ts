import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import WebSocket from 'ws';
import { answerText } from '#shared/a2a/reply';
import { Failure } from '#shared/problem';
import { cli } from '../e2e/support/host-process.js';
import { closeServers, events, startAgent } from '../support/agents';
import { openApp, tempDir } from '../support/app';
import { capped, startCli } from '../support/cli';
import { withSqlite } from '../support/sqlite';
import { fillWorkspace, page, readWorkspace } from '../support/whole-workspace';

const canMount =
  spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'tmpfs', import.meta.dirname]).status === 0;

/** Counts for ever, unless it is asked for "short". */
function startCounter(padding = '') {
  onTestFinished(closeServers);
  return startAgent(({ json }, reply) => {
    if (json.params.message?.parts[0].text === 'short') return reply.stream([events.message('Here')]);
    reply.emit(events.task('working'), events.chunk('0 '));
    let count = 0;
    const timer = setInterval(() => reply.emit(events.chunk(`${++count}${padding} `, { append: true })), 1);
    reply.response.on('close', () => clearInterval(timer));
  });
}

/** The web host, after `setup` has run in the shell that starts it. Its mounts are its own. */
async function serveAfter(setup, folder) {
  const script = `${setup} && exec "$1" "$2" serve --no-open --workspace "$0/Default.loupe"`;
  const [program, ...args] = [
    ...(canMount ? ['unshare', '-rm'] : []),
    'sh',
    '-c',
    script,
    folder,
    process.execPath,
    cli,
  ];
  const env = { ...process.env, ...capped.env, A2A_LOUPE_HOME: tempDir() };
  const child = spawn(program, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]);
  const unlessEnded = async (promise) =>
    (await Promise.race([promise, ended.then(() => undefined)])) ??
    expect.fail(`The host ended: ${await ended}`);
  async function stop() {
    child.kill();
    expect(await ended).toEqual([[0, null], '']);
  }
  onTestFinished(stop);
  const [line] = await unlessEnded(once(createInterface(child.stdout), 'line'));
  const { host, search } = new URL(line.match(/http:\S+/)[0]);
  const socket = new WebSocket(`ws://${host}/api${search}`);
  await once(socket, 'open');
  const waiting = [];
  const updates = [];
  const slices = [];
  socket.on('message', (data, isSlice) => {
    slices.push(data);
    if (isSlice) return;
    const { id, result, events: batch = [] } = JSON.parse(String(Buffer.concat(slices.splice(0))));
    waiting[id]?.(result);
    updates.push(...batch.flatMap(({ update }) => update ?? []));
  });
  async function call(name, input = {}) {
    const result = await unlessEnded(
      new Promise((resolve) => socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, name, input }))),
    );
    if (!result.ok) throw new Failure(result.problem);
    return result.value;
  }
  async function ask(agentId, words) {
    const { id } = await call('chat.send', {
      agentId,
      draft: { parts: [{ kind: 'text', text: words }] },
      options: {},
    });
    return vi.waitUntil(() => updates.find(({ turnId, phase }) => turnId === id && phase !== 'running'));
  }
  return { call, ask, stop, seenFromOutside: `/proc/${child.pid}/root${folder}` };
}

describe.skipIf(process.platform === 'win32')('a full disk', () => {
  async function fillUp(setup) {
    const agent = await startCounter('.'.repeat(20_000));
    const folder = tempDir();
    const host = await serveAfter(setup, folder);
    const { candidate } = await host.call('discovery.fromUrl', { url: agent.url });
    const { id: agentId } = await host.call('agents.add', { token: candidate.token });
    await host.ask(agentId, 'short');
    const ended = await host.ask(agentId, 'count');
    expect(ended.problem.message).toContain('disk is full');
    expect(answerText((await host.call('chat.turn', { turnId: 1 })).reply)).toBe('Here');
    expect((await host.call('traffic.list', page)).items[0].frameCount).toBeGreaterThan(2);
    expect(await host.call('chat.turn', { turnId: 2 })).toMatchObject({
      phase: 'unknown',
      reply: { taskId: 'task-1' },
    });
    return { host, agentId, folder };
  }

  it('ends the answer and names the cause, and the next start has what had arrived', async () => {
    const { host, folder } = await fillUp('ulimit -f 8192');
    await host.stop();
    expect((await openApp({ home: folder }).turnWhen(2)).text).toMatch(/^0 1\.+ 2\./);
  });

  it.runIf(canMount)('leaves no half copy, and takes messages again once there is room', async () => {
    const setup = 'mount -t tmpfs -o size=16m tmpfs "$0" && head -c 12000000 /dev/zero > "$0/ballast"';
    const { host, agentId, folder } = await fillUp(setup);
    const path = join(folder, 'copy.loupe');
    await expect(host.call('workspace.saveCopy', { path })).rejects.toThrow(/copy\.loupe.*disk is full/);
    rmSync(join(host.seenFromOutside, 'ballast'));
    expect(await host.ask(agentId, 'short')).toMatchObject({ phase: 'done' });
    await host.call('workspace.saveCopy', { path });
    await host.call('workspace.open', { path });
    expect(answerText((await host.call('chat.turn', { turnId: 2 })).reply)).toMatch(/^0 1\.+ 2\./);
  });
});

it.runIf(canMount)('a workspace on a read-only disk is read, searched and copied', async () => {
  const app = openApp();
  await fillWorkspace(app);
  await app.close();
  const host = await serveAfter('mount --bind "$0" "$0" && mount -o remount,bind,ro "$0"', app.home);
  expect(() => writeFileSync(join(host.seenFromOutside, 'proof'), '')).toThrow('EROFS');
  const { answers, problems } = await readWorkspace(host);
  expect(problems).toEqual([]);
  expect(answers['workspace.search'][0]).toContainEqual(expect.objectContaining({ kind: 'chat' }));
  const { path } = await host.call('workspace.saveCopy', { path: join(tempDir(), 'copy') });
  expect((await openApp({ workspacePath: path }).call('agents.list', page)).total).toBe(2);
});

it('50 kills in mid-write, two processes at a time, lose nothing that was shown', async () => {
  const agent = await startCounter();
  const workspacePath = join(tempDir(), 'killed.loupe');
  const delays = fc.sample(fc.nat(60), { seed: 50, numRuns: 50 });
  const shown = new Map();
  async function killInTurn() {
    while (delays.length > 0) {
      const [name, delay] = [`run ${delays.length}`, delays.pop()];
      const { child, result } = startCli(['send', agent.url, name, '--workspace', workspacePath], capped);
      await Promise.race([once(child.stdout, 'data'), result]);
      await sleep(delay);
      child.kill('SIGKILL');
      const { stdout, stderr } = await result;
      expect(stdout, stderr).toMatch(/^0 /);
      shown.set(name, stdout);
    }
  }
  await Promise.all([killInTurn(), killInTurn()]);

  const app = openApp({ workspacePath });
  for (let turnId = 1; turnId <= 50; turnId++) {
    const { message, text: kept, phase } = await app.turnWhen(turnId);
    const before = shown.get(message.parts[0].text);
    expect([phase, kept.slice(0, before.length)]).toEqual(['unknown', before]);
  }
  const verdict = withSqlite(workspacePath, (database) => database.prepare('PRAGMA integrity_check').get());
  expect(verdict).toMatchObject({ integrity_check: 'ok' });
});
