import { describe, expect, it } from 'vitest';
import { answerIn, cardFor } from '../../support/agents';
import { openApp } from '../../support/app';
import { runCli } from '../../support/cli';

import { setUp } from './setup';

describe('comparing bindings', () => {
  it('finds that the six interfaces of the demo agree, files and data included', async () => {
    const app = openApp();
    const { id: agentId } = await app.call('agents.addDemo');
    await app.call('compare.run', { agentId, text: 'Report the sales' });
    const { rows } = await app.call('compare.latest', { agentId });
    expect(rows.map(({ turn, differs }) => [turn.reply.state, differs])).toEqual(
      Array(6).fill(['completed', []]),
    );
  });

  it('ignores ids, times and chunking, and points at the one that differs', async () => {
    const interfaces = (url) =>
      ['a', 'b', 'c'].map((path) => ({
        url: `${url}/${path}`,
        protocolBinding: 'JSONRPC',
        protocolVersion: '1.0',
      }));
    const stamp = (second) => `${crypto.randomUUID()} at 2026-01-01T00:00:0${second}Z`;
    const { agent } = await setUp(
      {
        SendStreamingMessage: [
          answerIn(`No ${stamp(1)}`),
          answerIn('Ye', `s ${stamp(2)}`),
          answerIn(`Yes ${stamp(3)}`),
        ],
      },
      { card: (url) => cardFor(url, { supportedInterfaces: interfaces(url) }) },
    );
    const { code, json } = await runCli(['compare', agent.url, 'hi', '--json']);
    expect([code, json.results.map(({ differs }) => differs)]).toEqual([1, [['answer'], [], []]]);
  });
});
