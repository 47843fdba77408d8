import { create } from 'zustand';
import type { Mock } from '#shared/api/mocks';
import { useAction } from '../api/action';
import { call } from '../api/client';
import { Button } from '../ui/button';
import { CodeView } from '../ui/code';
import { Toolbar } from '../ui/layout';
import { ProblemView } from '../ui/problem';

/** Unsaved edits by mock, which outlast a visit to another tab. */
const useDrafts = create<Record<string, string | undefined>>(() => ({}));

export function CardTab({ mock: { id: mockId, card, settings } }: { mock: Mock }) {
  const draft = useDrafts((drafts) => drafts[mockId]);
  const setDraft = (text?: string) => useDrafts.setState({ [mockId]: text });
  const saved = JSON.stringify(card, null, 2);
  const cardText = draft ?? saved;
  const save = useAction(async () => {
    await call('mocks.setCard', { mockId, cardText });
    setDraft(undefined);
  });
  const config = settings.nacos?.config;

  return (
    <>
      <Toolbar>
        <span className="flex-1 truncate text-muted">
          {config
            ? `A card in the Nacos config ${config} takes the place of this one.`
            : "It is served with the mock's own address, and without signatures."}
        </span>
        <Button small variant="ghost" disabled={cardText === saved} onClick={() => setDraft(undefined)}>
          Revert
        </Button>
        <Button
          small
          variant="primary"
          disabled={cardText === saved}
          busy={save.busy}
          onClick={() => save.run()}
        >
          Save the card
        </Button>
      </Toolbar>
      {save.problem && (
        <div className="border-b p-2">
          <ProblemView problem={save.problem} />
        </div>
      )}
      <CodeView
        label="Card JSON"
        text={cardText}
        onChange={(text) => setDraft(text === saved ? undefined : text)}
      />
    </>
  );
}
