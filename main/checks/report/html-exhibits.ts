import type { Evidence } from '../evidence';
import { markup as html, type Markup } from './markup';

/** Joins indented lines, since one exchange of indented JSON would take a page. */
function compact(transcript: string): string {
  return transcript.replace(/\n(?: +|(?=[}\]]))/g, ' ');
}

/** The exchanges of one agent, each printed once at the end of its section, however much it proves. */
export class Exhibits {
  private readonly cited = new Map<string, Evidence & { number: number }>();

  constructor(private readonly section: number) {}

  cite(evidence: Evidence[] = []): Markup[] {
    return evidence.map((each) => {
      const exhibit = this.cited.get(each.text) ?? { ...each, number: this.cited.size + 1 };
      this.cited.set(each.text, exhibit);
      return html` <a class="cite" href="#${this.anchor(exhibit.number)}">Exchange ${exhibit.number}</a>`;
    });
  }

  /** Of all that has been cited so far. */
  list(): Markup | false {
    const figures = [...this.cited.values()].map(
      ({ number, title, text }) =>
        html`<figure id="${this.anchor(number)}"><figcaption><b>Exchange ${number}</b> ${title}</figcaption><pre>${compact(text)}</pre></figure>\n`,
    );
    return figures.length > 0 && html`<h3>Evidence</h3>\n<div class="exhibits">${figures}</div>`;
  }

  private anchor(number: number): string {
    return `exchange-${this.section}-${number}`;
  }
}
