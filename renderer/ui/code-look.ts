import { json } from '@codemirror/lang-json';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { Compartment } from '@codemirror/state';
import { Decoration, EditorView, highlightSpecialChars } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { codePointName } from './bidi';
import { locate } from './json-pointer';

/** What the editor and the merge view have in common. */

const colours = HighlightStyle.define([
  { tag: tags.propertyName, class: 'json-key' },
  { tag: tags.string, class: 'json-string' },
  { tag: [tags.number, tags.bool, tags.null], class: 'json-literal' },
]);

export const jsonColours = [json(), syntaxHighlighting(colours)];

/** Wire text shows in the order in which it was sent. */
export const spelledControls = highlightSpecialChars({
  specialChars: /[\u202a-\u202e\u2066-\u2069]/g,
  render: (code) =>
    Object.assign(document.createElement('span'), {
      className: 'text-bad',
      textContent: codePointName(code),
    }),
});

export const theme = EditorView.theme({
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
  '.cm-tooltip': {
    background: 'var(--color-raised)',
    border: '1px solid var(--color-edge)',
    borderRadius: '4px',
    fontFamily: 'var(--font-sans)',
    maxWidth: '32rem',
  },
  '.cm-located': { borderBottom: '1px solid var(--color-warn)' },
});

export const marks = new Compartment();
const located = Decoration.mark({ class: 'cm-located' });

/** Marks the place of a JSON Pointer and scrolls to it. With none, clears the mark. */
export function reveal(view: EditorView, pointer: string | undefined) {
  // The editor's own text, in which a CRLF counts as one character.
  const place = pointer === undefined ? undefined : locate(view.state.doc.toString(), pointer);
  const effects = place
    ? [
        marks.reconfigure(EditorView.decorations.of(Decoration.set(located.range(place.from, place.to)))),
        EditorView.scrollIntoView(place.from, { y: 'center' }),
      ]
    : [marks.reconfigure([])];
  view.dispatch({ effects });
}
