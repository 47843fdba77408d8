/**
 * The Nacos contract suite against a real server. Nacos binds every interface, so it runs in a private network
 * with no way out, and the suite runs in there with it.
 */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { interpreter } from './python';

const root = join(import.meta.dirname, '../..');
const folder = join(import.meta.dirname, 'nacos');

const needs = [
  ['a JDK, 17 or later', 'javac --release 17 -version'],
  ['Maven', 'mvn -version'],
  ['curl', 'curl --version'],
  [
    'network namespaces and iproute2, on Linux',
    'unshare -rn ip link add inner type veth peer name inner-peer',
  ],
];

function missingNeed() {
  const fails = ([program, ...args]) => spawnSync(program, args).status !== 0;
  return needs.find(([, command]) => fails(command.split(' ')))?.[0];
}

const setups = [
  { name: 'with login on', flags: '' },
  { name: 'at its factory default', flags: '--nacos.core.auth.enabled=false' },
];

test.for(setups)('a real Nacos 3.1 $name', { timeout: 1_200_000 }, async ({ name, flags }, { skip }) => {
  const missing = missingNeed();
  if (missing) {
    process.stderr.write(`skipped: the real Nacos ${name} needs ${missing}.\n`);
    skip(`it needs ${missing}`);
  }
  // Nothing can be installed from inside the private network.
  await interpreter('0.3.26-nacos');
  const vitest = [
    process.execPath,
    'node_modules/vitest/vitest.mjs',
    'run',
    '--config',
    join(folder, 'vitest.config.ts'),
  ];
  const child = spawn('bash', [join(folder, 'server/with-nacos.sh'), ...vitest], {
    cwd: root,
    env: { ...process.env, NACOS_FLAGS: flags },
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  expect((await once(child, 'close'))[0], 'the exit code of the suite, whose output is above').toBe(0);
});
