/** HTML and XML in which every value is escaped unless it is itself markup. */
export class Markup {
  constructor(readonly text: string) {}
}

type Value = Markup | string | number | false | undefined | Value[];

const entities: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
  '\r': '&#13;',
};

/** With what XML 1.0 forbids even as a reference, and what can reorder a line. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not reach the document
const special = /[&<>"'\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff\p{Surrogate}]/gu;

function render(value: Value): string {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(render).join('');
  if (value === undefined || value === false) return '';
  return String(value).replace(special, (character) => entities[character] ?? '\uFFFD');
}

export function markup(literals: TemplateStringsArray, ...values: Value[]): Markup {
  return new Markup(literals.map((literal, index) => literal + render(values[index])).join(''));
}
