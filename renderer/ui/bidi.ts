const control = /[\u202a-\u202e\u2066-\u2069]/;

/** A closed embedding or isolate with no control inside, as Arabic and Hebrew text has them; or a control. */
const pairOrControl =
  /[\u202a\u202b][^\n\u202a-\u202e\u2066-\u2069]*\u202c|[\u2066-\u2068][^\n\u202a-\u202e\u2066-\u2069]*\u2069|[\u202a-\u202e\u2066-\u2069]/g;

export const codePointName = (code: number) => `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;

/** Spells out each control that could reverse letters, or reorder the text that follows it. */
export function spellBidiControls(text: string): string {
  return text.replace(pairOrControl, (found) =>
    found.length > 1 ? found : codePointName(found.charCodeAt(0)),
  );
}

function spellIn(node: Node) {
  if (!control.test(node.textContent ?? '')) return;
  // A field's text is its value, and an editor marks the controls itself.
  if (node.parentElement?.closest('textarea, .cm-content')) return;
  if (node instanceof Text) {
    const spelled = spellBidiControls(node.data);
    if (spelled !== node.data) node.data = spelled;
  }
  for (const child of node.childNodes) spellIn(child);
}

/**
 * Any label may hold an agent's text, and no style turns these controls off. So they are spelled out as text
 * enters the page, before it is painted. What is copied by a button, saved or sent keeps them.
 */
export function spellBidiControlsIn(root: Node) {
  new MutationObserver((changes) => {
    for (const { type, target, addedNodes } of changes) {
      if (type === 'characterData') spellIn(target);
      for (const node of addedNodes) spellIn(node);
    }
  }).observe(root, { subtree: true, childList: true, characterData: true });
}
