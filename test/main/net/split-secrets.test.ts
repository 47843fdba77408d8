import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { paths } from '#main/mock/card';
import { demoCard } from '#main/mock/demo-agent/skills';
import { serveAgent } from '#main/mock/server';
import { textPart } from '#main/mock/turn';
import { Redactor } from '#main/net/redactor';
import { SplitSecrets } from '#main/net/split-secrets';
import { bytesOnDisk, openApp } from '../../support/app';
import { authFor } from '../../support/secured';

const secret = 'QZX-7fq2/Lm9"v-Wk4Rt8';
const event = (text) => Buffer.from(`data: ${JSON.stringify({ text })}\n\n`);
const joined = (batches) => batches.map((batch) => JSON.parse(batch.toString().slice(6)).text).join('');

it('lets at most three characters of a secret through, however it is cut', () => {
  const text = `It is ${secret}, you said.`;
  fc.assert(
    fc.property(fc.uniqueArray(fc.integer({ min: 1, max: text.length - 1 })), (places) => {
      const cuts = [0, ...places.sort((a, b) => a - b)];
      const [redactor, split] = [new Redactor([secret]), new SplitSecrets([secret], 'sse')];
      const events = cuts.map((cut, index) => redactor.bytes(event(text.slice(cut, cuts[index + 1]))));
      // Copied as they come out, since a later mask would otherwise reach back into them.
      const passed = events.flatMap((each) => split.push(each).map((batch) => Buffer.from(batch)));
      expect(joined(passed)).toMatch(/^It is (Q|QZ|QZX)?\*+, you said\.$/);
    }),
    { seed: 5 },
  );
});

it('passes other text on at once, and a false start unchanged', () => {
  const split = new SplitSecrets([secret], 'sse');
  expect(joined(split.push(event('Hello')))).toBe('Hello');
  expect(split.push(event('QZX-7'))).toEqual([]);
  expect(joined([...split.push(event(' is a bus')), ...split.flush()])).toBe('QZX-7 is a bus');
});

it('masks most of a secret without waiting, and its end however late that comes', () => {
  const split = new SplitSecrets([secret], 'sse');
  expect(joined(split.push(event(secret.slice(0, 14))))).toMatch(/^\*+$/);
  for (let note = 0; note < 50; note++) expect(joined(split.push(event('Working')))).toBe('Working');
  expect(joined(split.push(event(`${secret.slice(14)}.`)))).toMatch(/^\*+\.$/);
});

it.each(['', 'a', 'ab'])('leaves a file that has %j before a secret decodable', (before) => {
  const file = Buffer.from(`${before}${secret} and more`).toString('base64');
  const masked = atob(new Redactor([secret]).bytes(Buffer.from(file)).toString());
  expect(masked).toMatch(new RegExp(`^${before}.\\*{${secret.length - 2}}. and more$`, 's'));
});

it.each(
  ['jsonrpc', 'http+json', 'grpc'].flatMap((binding) =>
    ['1.0', '0.3'].flatMap((version) => [true, false].map((stream) => ({ binding, version, stream }))),
  ),
)(
  'masks halves that the SDK sends on $binding $version (streaming: $stream)',
  async ({ binding, version, stream }) => {
    const halves = [`Yours is ${secret.slice(0, 10)}`, `${secret.slice(10)}.`];
    const respond = (turn) => {
      turn.working();
      return turn.answer(
        'Echo',
        halves.map((half) => [textPart(half)]),
      );
    };
    const agent = await serveAgent({ card: demoCard, respond });
    onTestFinished(() => agent.close());
    const app = openApp();
    const auth = await authFor(app, agent.url);
    const url = agent.url + { jsonrpc: paths.jsonRpc, 'http+json': paths.rest, grpc: '' }[binding];
    await auth.call('agents.configure', {
      settings: { choice: { endpoint: { url, binding, version }, manual: true } },
    });
    await auth.call('auth.saveHeaders', { headers: { Authorization: `Bearer ${secret}` } });

    expect((await app.ask(auth.agentId, 'hello', { options: { stream } })).text).toMatch(
      /^Yours is \*+\s*\*+\.$/,
    );
    expect(bytesOnDisk(app.home) + JSON.stringify(app.received)).not.toMatch(/QZX-7|Wk4Rt8/);
  },
);
