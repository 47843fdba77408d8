// The whole `send` process on a long stream: each binding beside its bare reader, then ten times the size.
import { join } from 'node:path';
import { cli } from '../e2e/support/host-process.js';
import { compare, inTempFolder, timeNode, timeProgram } from './measure.js';
import { kindNames } from './stream/answers.js';
import { bindings, withFloods } from './stream/floods.js';

const script = (name) => join(import.meta.dirname, 'stream', name);

async function bareReaderOf(agentUrl) {
  const card = await (await fetch(`${agentUrl}/.well-known/agent-card.json`)).json();
  const [{ url, protocolBinding }] = card.supportedInterfaces;
  return [script(protocolBinding === 'GRPC' ? 'bare-grpc-reader.js' : 'bare-reader.js'), url];
}

function timed(text, argsIn) {
  return () =>
    inTempFolder((home) => timeNode(argsIn(home), (out) => out === `${text}\n`, { A2A_LOUPE_HOME: home }));
}

const send = ({ text, url }, path = '') => timed(text, () => [cli, 'send', url + path, 'Go']);

/** The official `a2a` command, if its binary is named. It prints each chunk on a line of its own. */
function goCli(text, target) {
  const binary = process.env.A2A_LOUPE_BENCH_GO_CLI;
  if (!binary) return [];
  const args = ['send', ...target, 'Go', '--stream', '--insecure', '--timeout', '5m'];
  const isRight = (out) =>
    out
      .split(/\n\[artifact\+?\] /)
      .slice(1)
      .join('') === `${text}\n[status] completed\n`;
  return [{ name: 'the official Go CLI', run: () => timeProgram(binary, args, isRight) }];
}

async function eachBinding(flood, runs) {
  for (const [binding, path] of Object.entries(bindings)) {
    const bareReader = await bareReaderOf(flood.url + path);
    const recording = (home) => [cli, 'send', flood.url + path, 'Go', '--workspace', join(home, 'a.loupe')];
    const onGrpcJs = () => [script('grpc-js-reader.js'), bareReader[1]];
    // It cannot call a gRPC address that has a scheme, as the card's does.
    const goTarget =
      binding === 'gRPC'
        ? [new URL(bareReader[1]).host, '--transport', 'grpc']
        : [`${flood.url}${path}/.well-known/agent-card.json`];
    await compare(`\`send\` over ${binding}: ${flood.title}`, runs, [
      { name: 'bare reader', run: timed(flood.text, () => bareReader) },
      { name: 'send', target: 1.7, run: send(flood, path) },
      { name: 'send --workspace', run: timed(flood.text, recording) },
      ...goCli(flood.text, goTarget),
      ...(binding === 'gRPC' ? [{ name: 'reader on grpc-js', run: timed(flood.text, onGrpcJs) }] : []),
    ]);
  }
}

export default async function benchmark({ runs, size = 100_000 }) {
  await withFloods('prose', [size], (flood) => eachBinding(flood, runs));
  for (const kind of kindNames) {
    await withFloods(kind, [size, size * 10], (usual, large) =>
      compare('`send` at ten times the size', Math.min(runs, 3), [
        { name: usual.title, run: send(usual) },
        { name: large.title, target: 12, memoryTarget: 2, once: true, run: send(large) },
      ]),
    );
  }
}
