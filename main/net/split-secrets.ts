import type { Framing } from '#shared/api/traffic';
import { shortestSecret } from './redactor';
import { textsOf } from './texts';

/** Fewer characters than this are not worth delaying a frame for. They are all that can get through. */
const shortestHeld = 4;
/** How many other texts and batches may come between two pieces, as progress notes and keep-alives do. */
const patience = 8;

/** The start of a secret, seen at the end of a text. The pieces are views into the batches. */
interface Lead {
  secret: Buffer;
  length: number;
  pieces: Buffer[];
  firstBatch: number;
  waited: number;
}

function hide({ pieces }: Lead): void {
  for (const piece of pieces) piece.fill('*');
}

/**
 * Masks a secret that an agent echoes in pieces, each in a text part of its own. A batch that ends a text
 * with the start of a secret is held back until later ones decide, and is masked in place if they go on.
 */
export class SplitSecrets {
  private readonly secrets: Buffer[];
  private leads: Lead[] = [];
  private held: Buffer[] = [];
  private released = 0;

  constructor(
    secrets: string[],
    private readonly framing: Framing,
  ) {
    // "Bearer <token>" is caught by its token.
    this.secrets = secrets
      .filter((secret) => !secrets.some((other) => other !== secret && secret.endsWith(` ${other}`)))
      .map((secret) => Buffer.from(framing === 'grpc' ? secret : JSON.stringify(secret).slice(1, -1)));
  }

  /** Takes a batch of whole frames, and gives those that may now be passed on. */
  push(batch: Buffer): Buffer[] {
    const number = this.released + this.held.length;
    this.held.push(batch);
    this.leads = this.leads.filter((lead) => lead.waited++ < patience);
    for (const text of textsOf(this.framing, batch)) {
      const followed = this.leads.flatMap((lead) => this.follow(lead, text));
      this.leads = [...followed, ...this.secrets.flatMap((secret) => this.begin(secret, text, number))];
    }
    const waiting = this.leads.filter(({ length }) => length >= shortestHeld);
    return this.release(Math.min(number + 1, ...waiting.map(({ firstBatch }) => firstBatch)));
  }

  /** A stream that ends in the middle of a secret has still shown much of it. */
  flush(): Buffer[] {
    for (const lead of this.leads) if (lead.length >= shortestSecret) hide(lead);
    return this.release(this.released + this.held.length);
  }

  private release(before: number): Buffer[] {
    const batches = this.held.splice(0, before - this.released);
    this.released += batches.length;
    return batches;
  }

  /** The longest end of the text that starts the secret. */
  private begin(secret: Buffer, text: Buffer, firstBatch: number): Lead[] {
    const first = secret.readUint8(0);
    const from = Math.max(0, text.length - secret.length + 1);
    for (let at = text.indexOf(first, from); at >= 0; at = text.indexOf(first, at + 1)) {
      const length = text.length - at;
      if (secret.compare(text, at, text.length, 0, length) === 0) {
        return [{ secret, length, pieces: [text.subarray(at)], firstBatch, waited: 0 }];
      }
    }
    return [];
  }

  private follow(lead: Lead, text: Buffer): Lead[] {
    const piece = text.subarray(0, lead.secret.length - lead.length);
    const length = lead.length + piece.length;
    if (!piece.equals(lead.secret.subarray(lead.length, length))) {
      return lead.waited++ < patience ? [lead] : [];
    }
    const longer = { ...lead, length, pieces: [...lead.pieces, piece], waited: 0 };
    if (length < lead.secret.length) return [longer];
    hide(longer);
    return [];
  }
}
