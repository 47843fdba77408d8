import type { Framing } from '#shared/api/traffic';
import { shortestSecret } from './redactor';
import { textsOf } from './texts';

/** Fewer characters than this are not worth delaying a frame for. They are all that can get through. */
const shortestHeld = 4;
/** With this many, or with most of a secret, it is no coincidence, and nothing waits for the rest. */
const shortestCertain = 16;
/** How many other texts and batches may come between two pieces, as progress notes and keep-alives do. */
const patience = { doubtful: 8, certain: 256 };

/** The start of a secret, seen at the end of a text. The pieces are views into the batches. */
interface Lead {
  secret: Buffer;
  length: number;
  pieces: Buffer[];
  firstBatch: number;
  waited: number;
}

function isCertain({ secret, length }: Lead): boolean {
  return length >= shortestCertain || (length >= shortestSecret && length * 2 > secret.length);
}

/** Masks what there is of a lead once it is certain, and drops one that is complete. */
function settle(lead: Lead): Lead[] {
  if (!isCertain(lead)) return [lead];
  for (const piece of lead.pieces) piece.fill('*');
  return lead.length < lead.secret.length ? [{ ...lead, pieces: [] }] : [];
}

function wait(lead: Lead): Lead[] {
  const limit = isCertain(lead) ? patience.certain : patience.doubtful;
  return lead.waited < limit ? [{ ...lead, waited: lead.waited + 1 }] : [];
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
    this.leads = this.leads.flatMap(wait);
    for (const text of textsOf(this.framing, batch)) {
      const followed = this.leads.flatMap((lead) => this.follow(lead, text));
      this.leads = [...followed, ...this.secrets.flatMap((secret) => this.begin(secret, text, number))];
    }
    const waiting = this.leads.filter((lead) => lead.length >= shortestHeld && !isCertain(lead));
    return this.release(Math.min(number + 1, ...waiting.map(({ firstBatch }) => firstBatch)));
  }

  flush(): Buffer[] {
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
        return settle({ secret, length, pieces: [text.subarray(at)], firstBatch, waited: 0 });
      }
    }
    return [];
  }

  private follow(lead: Lead, text: Buffer): Lead[] {
    const piece = text.subarray(0, lead.secret.length - lead.length);
    const length = lead.length + piece.length;
    if (piece.length === 0 || !piece.equals(lead.secret.subarray(lead.length, length))) return wait(lead);
    return settle({ ...lead, length, pieces: [...lead.pieces, piece], waited: 0 });
  }
}
