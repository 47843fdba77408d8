import { describe, expect, test } from 'vitest';
import { diffCards } from '#shared/card/diff';
import { decodeCard, parseCard } from '#shared/card/parse';
import { readCard } from '#shared/card/read';
import { upgradeCard } from '#shared/card/upgrade';
import { validateCard } from '#shared/card/validate';
import { hasPublishedCards, publishedCards } from '../../support/published-cards';

const cards = publishedCards().map((card) => ({ ...card, text: decodeCard(card.bytes) }));
const filesWhere = (label, isWrong) =>
  cards
    .filter(
      (card) =>
        card.label === label && isWrong(validateCard(card.text).filter(({ level }) => level === 'error')),
    )
    .map(({ file }) => file);

describe.skipIf(!hasPublishedCards)('published cards (skipped where their folder is absent)', () => {
  test('each opens, or gets a line and a column', () => {
    for (const { file, text } of cards) {
      const parsed = parseCard(text);
      if (parsed.ok) expect(readCard(parsed.json).name, file).toBe(parsed.json.name ?? '');
      else expect(parsed.message, file).toMatch(/line \d+, column \d+/);
    }
  });

  test('each one labelled invalid gets an error', () => {
    expect(filesWhere('invalid', (errors) => errors.length === 0)).toEqual([]);
  });

  // The label is a schema's verdict, so such a card may still break a rule of the prose, such as iface-preferred.
  test('none labelled valid gets an error about its structure', () => {
    expect(
      filesWhere('valid', (errors) => errors.some(({ rule }) => /^card-(json|required|types)$/.test(rule))),
    ).toEqual([]);
  });

  test('upgrading breaks none', () => {
    for (const { file, text } of cards) {
      const parsed = parseCard(text);
      if (!parsed.ok) continue;
      const changes = diffCards(parsed.json, upgradeCard(parsed.json).json);
      expect(
        changes.filter(({ impact }) => impact === 'breaking' || impact === 'security'),
        file,
      ).toEqual([]);
    }
  });
});
