// Electron's own installer, which declares Node 22, on this Node. A mirror on loopback serves it a stub.

import { createHash } from 'node:crypto';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createProxy } from 'proxy';
import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { electronFolder, findElectron } from '#main/cli/electron';
import { runDesktop } from '#main/cli/launch';
import { closeServers, startServer } from '../support/agents';
import { listenForTest } from '../support/listen';
import { run, scratchFolder } from './installed';

const folder = scratchFolder();
const desktop = { platform: 'linux', env: { DISPLAY: ':0' }, uid: 1000 };
let zip;

beforeAll(async () => {
  writeFileSync(join(folder, 'electron'), '#!/bin/sh\necho ready; sleep 0.2; exit 7\n', { mode: 0o755 });
  await run('python3', ['-m', 'zipfile', '-c', 'stub.zip', 'electron'], { cwd: folder });
  zip = readFileSync(join(folder, 'stub.zip'));
  symlinkSync(join(electronFolder(), '..'), join(folder, 'node_modules'));
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await closeServers();
});

/** A copy of the `electron` package that expects the stub, and a mirror that serves `served`. */
async function electronPackage(name, served = zip) {
  const copy = join(folder, name);
  for (const file of ['install.js', 'package.json']) cpSync(join(electronFolder(), file), join(copy, file));
  const { version } = JSON.parse(readFileSync(join(copy, 'package.json'), 'utf8'));
  const checksum = createHash('sha256').update(zip).digest('hex');
  const checksums = { [`electron-v${version}-linux-${process.arch}.zip`]: checksum };
  writeFileSync(join(copy, 'checksums.json'), JSON.stringify(checksums));

  const mirror = await startServer((_request, response) => response.end(served));
  for (const variable of Object.keys(process.env)) {
    if (/_proxy$|electron_mirror$/i.test(variable)) vi.stubEnv(variable, undefined);
  }
  vi.stubEnv('ELECTRON_MIRROR', `${mirror.url}/`);
  vi.stubEnv('electron_config_cache', join(copy, 'cache'));
  return copy;
}

test('the first start downloads Electron, unpacks it and runs it', async () => {
  const found = await findElectron(await electronPackage('direct'), desktop);
  expect(found).toEqual({ executable: join(folder, 'direct/dist/electron') });
  expect(await runDesktop(found.executable, [])).toEqual({ exitCode: 7 });
});

test('the download goes through the proxy that the environment names', async () => {
  const copy = await electronPackage('proxied');
  const proxy = createProxy(createServer());
  let connections = 0;
  proxy.on('connection', () => connections++);
  const port = await listenForTest(proxy);
  vi.stubEnv('HTTP_PROXY', `http://127.0.0.1:${port}`);

  expect(await findElectron(copy, desktop)).toHaveProperty('executable');
  expect(connections).toBeGreaterThan(0);
});

test('a download with the wrong checksum is not used', async () => {
  const copy = await electronPackage('altered', Buffer.concat([zip, Buffer.from('x')]));
  expect(await findElectron(copy, desktop)).toEqual({ reason: expect.stringContaining('not be downloaded') });
});
