import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Conf from 'conf';
import { onTestFinished, vi } from 'vitest';
import { createApp } from '#main/app/app';
import { preferenceOptions } from '#main/app/preferences';
import { memoryKeychain } from '#main/auth/keychain';
import { answerText } from '#shared/a2a/reply';
import { Failure } from '#shared/problem';
import { closeServers } from './agents';
import { parseResult } from './results';

export function tempDir() {
  const path = mkdtempSync(join(tmpdir(), 'a2a-loupe-test-'));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  return path;
}

/** Every byte that the app has written below this folder, as one text. */
export function bytesOnDisk(dir) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map((file) => readFileSync(join(file.parentPath, file.name), 'latin1')).join('\n');
}

/** The real app behind its contract, as a page would use it. It closes with the test, as do all servers. */
export function openApp({ home = tempDir(), keychain = memoryKeychain('A test.'), ...parts } = {}) {
  const preferences = new Conf(preferenceOptions(home));
  const app = createApp({
    host: 'web',
    dataDir: home,
    preferences,
    keychain,
    openLink: async () => {},
    ...parts,
  });
  onTestFinished(async () => {
    await app.close();
    await closeServers();
  });
  const events = [];
  /** All that a page would have been sent: results and events. */
  const received = [];
  app.subscribe((batch) => {
    events.push(...batch);
    received.push(batch);
  });

  async function call(name, input = {}) {
    const result = parseResult(JSON.stringify(await app.call(name, input)));
    received.push(result);
    if (!result.ok) throw new Failure(result.problem);
    return result.value;
  }

  async function add(url, options = {}) {
    const { candidate, problem } = await call('discovery.fromUrl', { url, ...options });
    if (problem) throw new Failure(problem);
    return call('agents.add', { token: candidate.token });
  }

  const send = (agentId, text, { options = {}, conversationId = undefined, ...draft } = {}) =>
    call('chat.send', {
      agentId,
      conversationId,
      options,
      draft: { parts: [{ kind: 'text', text }], ...draft },
    });

  /** The turn, once `isReady` holds for it. By default, once it has ended. */
  const turnWhen = (turnId, isReady = (turn) => turn.phase !== 'running') =>
    vi.waitUntil(
      async () => {
        const turn = await call('chat.turn', { turnId });
        return isReady(turn) && { ...turn, text: answerText(turn.reply) };
      },
      { interval: 10 },
    );

  /** Sends, and waits for the end. */
  const ask = async (...args: Parameters<typeof send>) => turnWhen((await send(...args)).id);

  return { home, keychain, events, received, call, add, send, ask, turnWhen, close: app.close };
}
