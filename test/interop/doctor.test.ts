import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bindings } from '#shared/a2a/protocol';
import { tempDir } from '../support/app';
import { runCli } from '../support/cli';
import { pythonAgents, startPythonAgent } from './python';

describe.each(pythonAgents)('$name', (definition) => {
  const pairs = definition.versions.flatMap((version) => bindings.map((binding) => ({ binding, version })));
  let agent;
  beforeAll(async () => {
    agent = await startPythonAgent(definition);
  });
  afterAll(() => agent?.close());

  const run = (command, { binding, version }, ...rest) =>
    runCli([command, agent.url, ...rest, '--json', '--binding', binding, '--protocol', version]);

  test.each(pairs)('passes the doctor, and names an unknown task, on $binding $version', async (pair) => {
    const { code, json } = await run('doctor', pair);
    expect([code, json.steps.at(-1).outcome], JSON.stringify(json)).toEqual([0, 'pass']);
    const { error } = (await run('send', pair, 'hi', '--no-stream', '--task', 'invented')).json;
    expect(error).toMatchObject({ reason: 'TASK_NOT_FOUND' });
  });

  const misreading = pairs.filter(({ binding, version }) => version === '0.3' && binding !== 'jsonrpc');
  for (const pair of misreading) {
    test.each(['--stream', '--no-stream'])(
      `fails on a binary file on ${pair.binding} 0.3 with %s, and the hint says why`,
      async (mode) => {
        const file = join(tempDir(), 'bytes.bin');
        writeFileSync(file, Buffer.of(255, 254, 0));
        const { error } = (await run('send', pair, 'hi', mode, '--file', file)).json;
        expect(error.hint, JSON.stringify(error)).toMatch(/base64 text.*--binding jsonrpc/s);
      },
    );
  }
});
