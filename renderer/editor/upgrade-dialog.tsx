import { useMemo, useState } from 'react';
import { upgradeCard } from '#shared/card/upgrade';
import type { JsonObject } from '#shared/json';
import { SideBySide } from '../diff/card-diff';
import { Button } from '../ui/button';
import { Capped } from '../ui/capped';
import { closeDialog, Dialog } from '../ui/dialog';
import { Split } from '../ui/split';
import { setText } from './store';

/** Shows what an upgrade would move, before it changes the text. */
export function UpgradeDialog({ json, text }: { json: JsonObject; text: string }) {
  const [highlight, setHighlight] = useState<{ pointer: string; side?: 'before' }>();
  const { moves, upgraded } = useMemo(() => {
    const upgrade = upgradeCard(json);
    return { moves: upgrade.moves, upgraded: `${JSON.stringify(upgrade.json, null, 2)}\n` };
  }, [json]);

  function apply() {
    setText(upgraded);
    closeDialog();
  }

  const list = (
    <section aria-label="What moves" className="min-h-0 flex-1 overflow-y-auto">
      <Capped items={moves}>
        {({ from = '', to, message }) => (
          <button
            type="button"
            className="block w-full border-b px-4 py-2 text-left wrap-anywhere hover:bg-hover"
            onClick={() => setHighlight(to ? { pointer: to } : { pointer: from, side: 'before' })}
          >
            {message}
          </button>
        )}
      </Capped>
    </section>
  );
  return (
    <Dialog title="Upgrade to A2A 1.0" className="h-[76vh] w-300">
      <div className="mt-3 flex min-h-0 flex-1 flex-col border-y">
        <Split
          id="upgrade"
          size="28%"
          first={list}
          second={
            <SideBySide
              before={{ label: 'Now', text }}
              after={{ label: 'As 1.0', text: upgraded }}
              highlight={highlight}
            />
          }
        />
      </div>
      <div className="flex justify-end gap-2 p-3">
        <Button onClick={closeDialog}>Cancel</Button>
        <Button variant="primary" onClick={apply}>
          Upgrade
        </Button>
      </div>
    </Dialog>
  );
}
