import { MergeView } from '@codemirror/merge';
import { EditorState } from '@codemirror/state';
import { EditorView, lineNumbers } from '@codemirror/view';
import { useEffect, useRef, useState } from 'react';
import { jsonColours, marks, reveal, spelledControls, theme } from './code-look';

export interface MergeProps {
  before: string;
  after: string;
  /** Names the two sides for screen readers. */
  subject?: string;
  /** A place to mark and scroll to, in the newer text unless `side` says otherwise. */
  highlight?: { pointer: string; side?: 'before' };
}

const mergeTheme = EditorView.theme({
  '&.cm-merge-a .cm-changedLine': { background: 'var(--color-bad-soft)' },
  '&.cm-merge-b .cm-changedLine': { background: 'var(--color-ok-soft)' },
  '&.cm-merge-a': { borderRight: '1px solid var(--color-line)' },
});

function side(doc: string, label: string) {
  const attributes = EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' });
  const reading = [EditorState.readOnly.of(true), lineNumbers(), EditorView.lineWrapping, spelledControls];
  return { doc, extensions: [mergeTheme, theme, jsonColours, marks.of([]), reading, attributes] };
}

export default function Merge({ before, after, highlight, subject = 'Card' }: MergeProps) {
  const parent = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<MergeView>();

  useEffect(() => {
    const created = new MergeView({
      parent: parent.current ?? undefined,
      a: side(before, `${subject} before`),
      b: side(after, `${subject} after`),
      diffConfig: { scanLimit: 20_000, timeout: 500 },
    });
    setView(created);
    const [first] = created.chunks;
    if (first) created.b.dispatch({ effects: EditorView.scrollIntoView(first.fromB, { y: 'center' }) });
    return () => created.destroy();
  }, [before, after, subject]);

  useEffect(() => {
    if (!view || !highlight) return;
    const [shown, other] = highlight.side ? [view.a, view.b] : [view.b, view.a];
    reveal(other, undefined);
    reveal(shown, highlight.pointer);
  }, [view, highlight]);

  return <div ref={parent} className="wire min-h-0 flex-1 *:h-full" />;
}
