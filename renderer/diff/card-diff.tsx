import { CircleCheck } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { diffCards } from '#shared/card/diff';
import type { CardChange } from '#shared/card/diff/change';
import { parseCard } from '#shared/card/parse';
import { plural } from '#shared/format';
import type { ReportFormat } from '#shared/review';
import { call } from '../api/client';
import { impactTones } from '../card/badges';
import { ExportMenu } from '../card/export-menu';
import { Afterwards } from '../ui/afterwards';
import { Badge } from '../ui/badge';
import { Capped } from '../ui/capped';
import { CodeDiff } from '../ui/code';
import { prettyJson } from '../ui/json-text';
import { Toolbar } from '../ui/layout';
import { Split } from '../ui/split';
import { Empty, Pending } from '../ui/states';

export interface NamedCard {
  label: string;
  text: string;
}

interface Pair {
  before: NamedCard;
  after: NamedCard;
}

/** The changes, or why there can be no list of them. */
function compare({ before, after }: Pair): CardChange[] | string {
  const [was, is] = [parseCard(before.text), parseCard(after.text)];
  if (!was.ok) return `${before.label} cannot be read as a card. ${was.message}`;
  if (!is.ok) return `${after.label} cannot be read as a card. ${is.message}`;
  return diffCards(was.json, is.json);
}

function Changes({ before, after, onLocate }: Pair & { onLocate(change: CardChange): void }) {
  const changes = useMemo(() => compare({ before, after }), [before, after]);
  if (typeof changes === 'string') return <Pending problem={{ code: 'card-unreadable', message: changes }} />;
  if (changes.length === 0) {
    const text =
      before.text === after.text
        ? 'The cards are the same.'
        : 'The cards differ only in how they are written.';
    return <Empty icon={CircleCheck} title="No changes" text={text} />;
  }
  const render = (format: ReportFormat) => call('qa.diffReport', { before, after, format });
  return (
    <>
      <Toolbar>
        <span className="flex-1 font-medium">{plural(changes.length, 'change')}</span>
        <ExportMenu small name="card-changes" render={render} />
      </Toolbar>
      <section aria-label="Changes" className="min-h-0 flex-1 overflow-y-auto">
        <Capped items={changes}>
          {(change) => (
            <button
              type="button"
              className="block w-full border-b px-3 py-2 text-left wrap-anywhere hover:bg-hover"
              onClick={() => onLocate(change)}
            >
              <Badge tone={impactTones[change.impact]}>{change.impact}</Badge> {change.message}
            </button>
          )}
        </Capped>
      </section>
    </>
  );
}

export function SideBySide({
  before,
  after,
  highlight,
}: Pair & { highlight?: Pick<CardChange, 'pointer' | 'side'> }) {
  // Indented alike, so that only content differs.
  const was = useMemo(() => prettyJson(before.text) ?? before.text, [before.text]);
  const is = useMemo(() => prettyJson(after.text) ?? after.text, [after.text]);
  return (
    <>
      <Toolbar>
        <span className="flex-1 truncate font-medium">{before.label}</span>
        <span className="flex-1 truncate pl-1.5 font-medium">{after.label}</span>
      </Toolbar>
      <CodeDiff before={was} after={is} highlight={highlight} />
    </>
  );
}

/** The changes in words, beside the two cards. `children` go above the words. */
export function CardDiff({ children, ...pair }: Pair & { children?: ReactNode }) {
  const [picked, setPicked] = useState<{ text: string; change: CardChange }>();
  const { text } = pair.after;
  return (
    <Split
      id="card-diff"
      size="34%"
      first={
        <>
          {children}
          <Afterwards length={text.length}>
            <Changes {...pair} onLocate={(change) => setPicked({ text, change: { ...change } })} />
          </Afterwards>
        </>
      }
      second={
        <Afterwards length={text.length}>
          <SideBySide {...pair} highlight={picked?.text === text ? picked.change : undefined} />
        </Afterwards>
      }
    />
  );
}
