/** Virtual environments with the official Python SDK, and agents that run in them. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';

const run = promisify(execFile);
const isWindows = process.platform === 'win32';
const cache = join(import.meta.dirname, '../../.cache');

/** The tests expect exact findings, and these shape what an SDK's server puts on the wire. */
const server = [
  'uvicorn==0.58.0',
  'starlette==1.11.2',
  'sse-starlette==5.0.1',
  'pydantic==2.14.4',
  'protobuf==7.37.1',
  'grpcio==1.86.1',
];
const server03 = ['a2a-sdk[http-server,grpc]==0.3.26', 'fastapi==0.170.9', ...server];

const requirements = {
  '1.4.1': ['a2a-sdk[http-server,grpc,signing]==1.4.1', ...server],
  '0.3.26': server03,
  '0.3.26-nacos': [...server03, 'nacos-sdk-python==3.2.0'],
};

type Sdk = keyof typeof requirements;

/** The interpreter of an environment that holds this SDK, made on first use. */
export async function interpreter(sdk: Sdk): Promise<string> {
  const folder = join(cache, `a2a-sdk-${sdk}`);
  const python = join(folder, isWindows ? 'Scripts/python.exe' : 'bin/python');
  // The stamp is written last, so an install that was cut short is made again.
  const stamp = join(folder, 'installed.txt');
  const wanted = requirements[sdk].join('\n');
  try {
    await run(python, ['-c', 'import a2a']);
    if ((await readFile(stamp, 'utf8')) === wanted) return python;
  } catch {
    // Missing, half-made, or its Python has gone.
  }

  const base = process.env.PYTHON ?? (isWindows ? 'python' : 'python3');
  await rm(folder, { recursive: true, force: true });
  try {
    await run(base, ['-m', 'venv', folder]);
    await run(python, ['-m', 'pip', 'install', '--quiet', ...requirements[sdk]]);
  } catch (cause) {
    const needs = 'The interop tests need Python 3.11 or later with venv and pip; PYTHON names another one.';
    throw new Error(`Could not install a2a-sdk ${sdk} with ${base}. ${needs}`, { cause });
  }
  await writeFile(stamp, wanted);
  return python;
}

/** -B keeps __pycache__ out of the source tree. */
function command(script: string, args: string[]): string[] {
  return ['-B', join(import.meta.dirname, 'python', script), ...args];
}

/** Runs a script from python/ with JSON as its input and its output. */
export async function runPython(sdk: Sdk, script: string, args: string[], input: unknown) {
  const running = run(await interpreter(sdk), command(script, args));
  running.child.stdin.end(JSON.stringify(input));
  return JSON.parse((await running).stdout);
}

export const pythonAgents = [
  { name: 'a2a-sdk 1.4.1', sdk: '1.4.1', script: 'agent_v1.py', args: [], versions: ['1.0'] },
  {
    name: 'a2a-sdk 1.4.1 with 0.3 compatibility',
    sdk: '1.4.1',
    script: 'agent_v1.py',
    args: ['--compat'],
    versions: ['1.0', '0.3'],
  },
  { name: 'a2a-sdk 0.3.26', sdk: '0.3.26', script: 'agent_v03.py', args: [], versions: ['0.3'] },
];

export async function startPythonAgent({ sdk, script, args }) {
  return startProgram(await interpreter(sdk), command(script, args));
}

/** Starts an agent whose first line of output is its URL. */
export async function startProgram(
  program: string,
  args: string[] = [],
): Promise<{ url: string; close(): Promise<void> }> {
  const child = spawn(program, args);
  const closed = once(child, 'close');
  let log = '';
  child.stderr.on('data', (text) => {
    log += text;
  });
  for await (const url of createInterface(child.stdout)) {
    return {
      url,
      async close() {
        child.kill('SIGKILL');
        await closed;
      },
    };
  }
  await closed;
  throw new Error(`${[program, ...args].join(' ')} stopped before it listened:\n${log}`);
}
