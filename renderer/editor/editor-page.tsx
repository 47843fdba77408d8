import { CircleCheck, FilePen, FolderOpen, Save, WandSparkles } from 'lucide-react';
import { useDeferredValue, useMemo, useState } from 'react';
import { applySafeFixes, safeFixes } from '#shared/card/fix';
import { parseCard } from '#shared/card/parse';
import { readVersion } from '#shared/card/read-version';
import { validateParsed } from '#shared/card/validate';
import type { Finding } from '#shared/finding';
import { plural } from '#shared/format';
import { countOpen } from '#shared/review';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { CodeView } from '../ui/code';
import { openDialog } from '../ui/dialog';
import { useFileDrop } from '../ui/file-drop';
import { pickFiles } from '../ui/files';
import { Findings } from '../ui/findings';
import { Page, Toolbar } from '../ui/layout';
import { PageHeader } from '../ui/page-header';
import { Split } from '../ui/split';
import { Empty } from '../ui/states';
import { report } from '../ui/toast';
import { isEdited, openFile, save, setText, useDraft } from './store';
import { UpgradeDialog } from './upgrade-dialog';

const keyOf = ({ rule, pointer }: Pick<Finding, 'rule' | 'pointer'>) => `${rule} ${pointer}`;

function review(text: string) {
  const parsed = parseCard(text);
  const isBlank = text.trim() === '';
  return {
    text,
    isBlank,
    json: parsed.ok ? parsed.json : undefined,
    version: parsed.ok ? readVersion(parsed.json) : undefined,
    findings: isBlank ? [] : validateParsed(parsed, text),
    fixable: new Set(safeFixes(text).map(keyOf)),
  };
}

function fix(only?: Finding) {
  setText(applySafeFixes(useDraft.getState().text, only));
}

function Verdict({ card, onLocate }: { card: ReturnType<typeof review>; onLocate(pointer: string): void }) {
  const { isBlank, version, findings, fixable } = card;
  if (isBlank)
    return (
      <Empty
        icon={FilePen}
        title="Paste or open a card"
        text="Findings show here as you type. Nothing leaves this window."
      />
    );
  if (findings.length === 0)
    return (
      <Empty icon={CircleCheck} title="No findings" text={`The card meets every rule of A2A ${version}.`} />
    );

  const [errors, warnings] = [countOpen(findings, 'error'), countOpen(findings, 'warning')];
  const action = (finding: Finding) =>
    fixable.has(keyOf(finding)) && (
      <Button small onClick={() => fix(finding)}>
        Fix
      </Button>
    );
  return (
    <>
      <Toolbar>
        {version && <Badge>A2A {version}</Badge>}
        <span role="status" className="flex-1 truncate text-muted">
          {plural(errors, 'error')}, {plural(warnings, 'warning')}
        </span>
        {fixable.size > 0 && (
          <Button small icon={WandSparkles} onClick={() => fix()}>
            Apply {plural(fixable.size, 'safe fix', 'safe fixes')}
          </Button>
        )}
      </Toolbar>
      <Page label="Findings">
        <Findings findings={findings} onLocate={version && onLocate} action={action} />
      </Page>
    </>
  );
}

export function EditorPage() {
  const draft = useDraft();
  const [highlight, setHighlight] = useState<{ pointer: string }>();
  // Typing goes first, and the findings catch up.
  const judged = useDeferredValue(draft.text);
  const card = useMemo(() => review(judged), [judged]);
  const drop = useFileDrop(([file]) => report(openFile(file)));
  const { json, text, version } = card;

  function type(next: string) {
    setHighlight(undefined);
    setText(next);
  }

  const pick = async () => openFile((await pickFiles({ accept: '.json,application/json' }))[0]);
  return (
    <div className="flex min-h-0 flex-1 flex-col" {...drop.handlers}>
      <PageHeader
        title="Card editor"
        detail={card.isBlank ? undefined : `${draft.name}${isEdited(draft) ? ', not saved' : ''}`}
      >
        {json && version !== '1.0' && (
          <Button onClick={() => openDialog(<UpgradeDialog json={json} text={text} />)}>
            Upgrade to 1.0…
          </Button>
        )}
        <Button icon={FolderOpen} onClick={() => report(pick())}>
          Open…
        </Button>
        <Button variant="primary" icon={Save} disabled={card.isBlank} onClick={save}>
          Save
        </Button>
      </PageHeader>
      <Split
        id="editor"
        size="56%"
        first={
          <CodeView
            label="Card JSON"
            placeholder="Paste an Agent Card"
            text={draft.text}
            findings={card.findings}
            highlight={highlight}
            onChange={type}
          />
        }
        second={<Verdict card={card} onLocate={(pointer) => setHighlight({ pointer })} />}
      />
    </div>
  );
}
