import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bindings } from '#shared/a2a/protocol';
import { runCli } from '../support/cli';
import { http } from '../support/mock-wire';
import { pythonAgents, startPythonAgent } from './python';

const folder = await mkdtemp(join(tmpdir(), 'loupe-interop-'));
const file = join(folder, 'bytes.bin');
const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
await writeFile(file, bytes);
afterAll(() => rm(folder, { recursive: true }));

const modes = [
  { mode: 'streaming', flags: [] },
  { mode: 'without streaming', flags: ['--no-stream'] },
];

describe.each(pythonAgents)('$name', (definition) => {
  const pairs = definition.versions.flatMap((protocolVersion) =>
    bindings.map((binding) => ({ binding, protocolVersion })),
  );
  let agent;
  beforeAll(async () => {
    agent = await startPythonAgent(definition);
  });
  afterAll(() => agent?.close());

  /** The parts of a task's answer as the agent stored them, read without the CLI. */
  async function storedParts(id) {
    const [version] = definition.versions;
    const body = {
      jsonrpc: '2.0',
      id: 1,
      method: version === '1.0' ? 'GetTask' : 'tasks/get',
      params: { id },
    };
    const { result } = await (await http(`${agent.url}/jsonrpc`, { version, body })).json();
    return result.artifacts[0].parts;
  }

  test('card finds every interface from the origin', async () => {
    const { code, json } = await runCli(['card', agent.url, '--json']);
    expect(code).toBe(0);
    expect(json.source).toBe(`${agent.url}/.well-known/agent-card.json`);
    expect(json.interfaces).toMatchObject(pairs);
    expect(json.findings.filter(({ level }) => level === 'error')).toEqual([]);
  });

  test('send takes the preferred interface', async () => {
    const { json } = await runCli(['send', agent.url, 'Hello', '--json']);
    expect(json).toMatchObject({ ...pairs[0], text: 'You said: Hello' });
  });

  describe.each(pairs)('on $binding $protocolVersion', (pair) => {
    describe.each(modes)('$mode', ({ flags }) => {
      const choice = ['--binding', pair.binding, '--protocol', pair.protocolVersion, ...flags];
      const send = (...args) => runCli(['send', agent.url, ...args, ...choice, '--json']);

      test('send joins the chunks of the answer and leaves out the progress note', async () => {
        const { code, json } = await send('héllo wide 世界 🌍');
        expect(json).toMatchObject({ ...pair, state: 'completed', text: 'You said: héllo wide 世界 🌍' });
        expect(json.findings).toEqual([]);
        expect(code).toBe(0);
      });

      test('send continues a task that asked for input', async () => {
        const question = await send('Book a table');
        expect(question).toMatchObject({
          code: 0,
          json: { state: 'input-required', text: 'For how many people?' },
        });
        const { taskId, contextId } = question.json;
        expect(await send('4', '--task', taskId, '--context', contextId)).toMatchObject({
          code: 0,
          json: { state: 'completed', text: 'Booked a table for 4.', taskId, contextId },
        });
      });

      test('send delivers data unchanged', async () => {
        const data = { order: { items: ['a', 1.5, true] } };
        const { code, json } = await send('Look', '--data', JSON.stringify(data));
        expect({ code, json }).toMatchObject({ code: 0, json: { text: 'You said: Look' } });
        expect((await storedParts(json.taskId)).at(-1).data).toEqual(data);
        expect(json.parts).toMatchObject([{ kind: 'data', data }]);
      });

      if (pair.protocolVersion === '0.3' && pair.binding !== 'jsonrpc') {
        // Both SDK lines read the proto's `bytes file_with_bytes` as base64 text (proto_utils.py), and so
        // throw on real bytes. The JavaScript SDK and we follow the proto.
        test("send fails with a named cause where the SDK cannot read a file's bytes", async () => {
          const { code, json } = await send('Look', '--file', file);
          expect(json.error.message).toMatch(/UnicodeDecodeError|HTTP 500|closed the connection/);
          expect(code).not.toBe(0);
        });
      } else {
        test('send delivers a file unchanged, and reads it back', async () => {
          const { code, json } = await send('Look', '--file', file);
          expect({ code, json }).toMatchObject({ code: 0, json: { text: 'You said: Look' } });
          const stored = (await storedParts(json.taskId)).at(-1);
          expect(stored.raw ?? stored.file.bytes).toBe(bytes.toString('base64'));
          expect(json.parts).toMatchObject([{ kind: 'file', base64: bytes.toString('base64') }]);
        });
      }

      test('send exits with 1 for a failed task', async () => {
        expect(await send('Fail')).toMatchObject({ code: 1, json: { state: 'failed' } });
      });

      // This server has sent "200 OK" before it looks for the task, and can then only drop the connection.
      const dropsConnection =
        definition.sdk === '0.3.26' && pair.binding === 'http+json' && flags.length === 0;

      test('send reports what the agent does with an invented task', async () => {
        const { code, json } = await send('Hello', '--task', 'invented');
        expect(json.error.message).toMatch(
          dropsConnection ? /closed the connection/ : /not found|not exist/i,
        );
        expect(json.error.code === 'cut-short').toBe(dropsConnection);
        expect(code).toBe(1);
      });
    });
  });
});
