import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { foldGutter, HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, type Extension } from '@codemirror/state';
import {
  Decoration,
  EditorView,
  keymap,
  lineNumbers,
  placeholder as showPlaceholder,
} from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { locate } from './json-pointer';

export interface CodeProps {
  label: string;
  text: string;
  /** Not JSON, so it has no colours. */
  plain?: boolean;
  /** A place to mark and scroll to. A new object scrolls to it again. */
  highlight?: { pointer: string };
  placeholder?: string;
  autoFocus?: boolean;
  /** Makes it an editor. */
  onChange?(text: string): void;
}

const colours = HighlightStyle.define([
  { tag: tags.propertyName, class: 'json-key' },
  { tag: tags.string, class: 'json-string' },
  { tag: [tags.number, tags.bool, tags.null], class: 'json-literal' },
]);

const theme = EditorView.theme({
  '&': { flex: 1, minHeight: 0, minWidth: 0 },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'inherit', lineHeight: '18px', flex: 1 },
  '.cm-content': { padding: '6px 0', caretColor: 'var(--color-fg)' },
  '.cm-line': { padding: '0 8px' },
  '.cm-gutters': { background: 'none', border: 'none', color: 'var(--color-muted)', paddingLeft: '4px' },
  '.cm-foldGutter span': { opacity: 0 },
  '.cm-gutters:hover .cm-foldGutter span': { opacity: 1 },
  '.cm-placeholder': { color: 'var(--color-muted)' },
  '.cm-foldPlaceholder': { background: 'var(--color-active)', border: 'none', color: 'inherit' },
  '.cm-panels': {
    background: 'var(--color-canvas)',
    color: 'inherit',
    borderColor: 'var(--color-line)',
    fontFamily: 'var(--font-sans)',
  },
  '.cm-textfield, .cm-button': {
    background: 'var(--color-surface)',
    border: '1px solid var(--color-edge)',
    borderRadius: '4px',
    fontSize: 'inherit',
  },
  '.cm-searchMatch, .cm-located': {
    background: 'var(--color-warn-soft)',
    boxShadow: '0 0 0 2px var(--color-warn-soft)',
  },
  '.cm-located': { borderBottom: '1px solid var(--color-warn)' },
});

const marks = new Compartment();
const located = Decoration.mark({ class: 'cm-located' });

export default function CodeMirror({
  label,
  text,
  plain,
  highlight,
  placeholder = '',
  autoFocus,
  onChange,
}: CodeProps) {
  const parent = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const editable = onChange !== undefined;
  const changed = useEffectEvent((next: string) => onChange?.(next));
  const currentText = useEffectEvent(() => text);

  useEffect(() => {
    const editing: Extension = [
      history(),
      showPlaceholder(placeholder),
      EditorView.updateListener.of((update) => update.docChanged && changed(update.state.doc.toString())),
    ];
    const reading: Extension = [EditorState.readOnly.of(true), lineNumbers(), foldGutter()];
    const created = new EditorView({
      parent: parent.current ?? undefined,
      doc: currentText(),
      extensions: [
        theme,
        marks.of([]),
        plain ? [] : [json(), syntaxHighlighting(colours)],
        editable ? editing : reading,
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
  }, [label, plain, editable, placeholder, autoFocus]);

  useEffect(() => {
    if (!view) return;
    if (view.state.doc.toString() !== text) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
    }
    // The editor's own text, in which a CRLF counts as one character.
    const place = highlight && locate(view.state.doc.toString(), highlight.pointer);
    const effects = place
      ? [
          marks.reconfigure(EditorView.decorations.of(Decoration.set(located.range(place.from, place.to)))),
          EditorView.scrollIntoView(place.from, { y: 'center' }),
        ]
      : [marks.reconfigure([])];
    view.dispatch({ effects });
  }, [view, text, highlight]);

  return <div ref={parent} className="wire flex min-h-0 flex-1" />;
}
