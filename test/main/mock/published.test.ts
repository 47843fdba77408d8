import { expect, onTestFinished, test } from 'vitest';
import { A2AClient } from '#main/a2a/client';
import { echo } from '#main/mock/echo';
import { serveAgent } from '#main/mock/server';
import { Net } from '#main/net/net';
import { discardingRecorder } from '#main/net/request';
import { offeredEndpoints } from '#shared/a2a/choose-endpoint';
import { decodeCard, parseCard } from '#shared/card/parse';
import { readCard } from '#shared/card/read';
import { validateCard } from '#shared/card/validate';
import { closeWithTest, current } from '../../support/mocks';
import { hasPublishedCards, publishedCards } from '../../support/published-cards';

const cards = publishedCards().flatMap(({ file, bytes }) => {
  const parsed = parseCard(decodeCard(bytes));
  return parsed.ok ? [{ file, card: parsed.json }] : [];
});
const errorsOf = (card) =>
  validateCard(JSON.stringify(card))
    .filter(({ level }) => level === 'error')
    .map(({ rule }) => rule);

test.skipIf(!hasPublishedCards)('there are published cards to mock', () => {
  expect(cards.length).toBeGreaterThan(50);
});

test.each(cards)(
  'a mock of $file adds no error to the card, and answers on its interfaces',
  async ({ card }) => {
    const { url, stage } = closeWithTest(await serveAgent({ card, respond: echo }));
    const served = await (await fetch(`${url}/.well-known/agent-card.json`, { headers: current })).json();
    expect(errorsOf(card)).toEqual(expect.arrayContaining(errorsOf(served)));
    const { host } = new URL(url);
    // Before any call, so that none can go to the card's author.
    for (const each of readCard(served).interfaces)
      expect(each.url.replace('http://', '').split('/')[0]).toBe(host);

    const net = new Net(discardingRecorder());
    onTestFinished(() => net.close());
    const endpoints = offeredEndpoints(readCard(served));
    expect(endpoints.length).toBeGreaterThan(0);
    const { security, extensions } = stage.card.model;
    for (const endpoint of endpoints) {
      const message = {
        messageId: 'm',
        role: 'user',
        parts: [{ kind: 'text', text: 'Hello' }],
        extensions: extensions.map(({ uri }) => uri),
      };
      const { reader, problem } = await new A2AClient(net).call(
        { endpoint, silenceMs: 20_000 },
        { name: 'send', message, options: {} },
      );
      const isGuarded = security.length > 0 && security.every((requirement) => requirement.length > 0);
      expect(problem?.code ?? reader.event.status.state).toBe(isGuarded ? 'unauthorized' : 'completed');
      expect(reader.findings).toEqual([]);
    }
  },
);
