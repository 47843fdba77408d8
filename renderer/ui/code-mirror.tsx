import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { foldGutter } from '@codemirror/language';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { searchKeymap } from '@codemirror/search';
import { EditorState, type Extension } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder as showPlaceholder } from '@codemirror/view';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Finding } from '#shared/finding';
import { jsonColours, marks, reveal, spelledControls, theme } from './code-look';

export interface CodeProps {
  label: string;
  text: string;
  /** Not JSON, so it has no colours. */
  plain?: boolean;
  /** A place to mark and scroll to. A new object scrolls to it again. */
  highlight?: { pointer: string };
  /** Underlined where they stand. An editor that has them also has line numbers. */
  findings?: Finding[];
  placeholder?: string;
  autoFocus?: boolean;
  /** Makes it an editor. */
  onChange?(text: string): void;
}

/** Underlines the name or the value that starts where the finding does. */
function toDiagnostic({ doc }: EditorState, finding: Finding): Diagnostic {
  const line = doc.line(Math.min(finding.line ?? 1, doc.lines));
  const from = Math.min(line.from + (finding.column ?? 1) - 1, line.to);
  const [token = ''] = /^("[^"]*"|\w+|.)/.exec(doc.sliceString(from, Math.min(from + 200, line.to))) ?? [];
  return {
    from,
    to: from + token.length,
    severity: finding.level,
    message: finding.message,
    source: finding.rule,
  };
}

const mostUnderlined = 500;

export default function CodeMirror({
  label,
  text,
  plain,
  highlight,
  findings,
  placeholder = '',
  autoFocus,
  onChange,
}: CodeProps) {
  const parent = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const editable = onChange !== undefined;
  const numbered = !editable || findings !== undefined;
  const changed = useEffectEvent((next: string) => onChange?.(next));
  const currentText = useEffectEvent(() => text);

  useEffect(() => {
    const editing: Extension = [
      history(),
      showPlaceholder(placeholder),
      EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString())),
    ];
    const created = new EditorView({
      parent: parent.current ?? undefined,
      doc: currentText(),
      extensions: [
        theme,
        spelledControls,
        marks.of([]),
        plain ? [] : jsonColours,
        editable ? editing : EditorState.readOnly.of(true),
        numbered ? [lineNumbers(), foldGutter()] : [],
        // Mod+Enter belongs to the window.
        keymap.of([
          ...defaultKeymap.filter(({ key }) => key !== 'Mod-Enter'),
          ...historyKeymap,
          ...searchKeymap,
        ]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      ],
    });
    if (autoFocus) created.focus();
    setView(created);
    return () => created.destroy();
  }, [label, plain, editable, numbered, placeholder, autoFocus]);

  useEffect(() => {
    if (!view) return;
    if (view.state.doc.toString() !== text) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
    }
    reveal(view, highlight?.pointer);
  }, [view, text, highlight]);

  useEffect(() => {
    if (!view || !findings) return;
    const diagnostics = findings.slice(0, mostUnderlined).map((finding) => toDiagnostic(view.state, finding));
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }, [view, findings]);

  return <div ref={parent} className="wire flex min-h-0 flex-1" />;
}
