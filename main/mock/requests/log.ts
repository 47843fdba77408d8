import type { Page } from '#shared/api/contract';
import type { MockRequest } from '#shared/api/mocks';
import type { Call, Stage } from '../stage';
import { judgeRequest } from './findings';
import { Mask } from './mask';

const keptRequests = 500;
const keptBodyLength = 64 * 1024;

/** The latest requests that one mock got. They are in memory only. */
export class RequestLog {
  #requests: MockRequest[] = [];
  #count = 0;
  readonly #onChange: (request: MockRequest) => void;

  /** `onChange` is called when a request arrives, and again when it has its `status`. */
  constructor(onChange: (request: MockRequest) => void) {
    this.#onChange = onChange;
  }

  /** Returns the function that notes how the call ended. Only its first use counts. */
  begin(stage: Stage, call: Call): (status: string, refusal?: string) => void {
    const mask = new Mask(stage.card.model, call);
    const text = call.text();
    const request: MockRequest = {
      id: ++this.#count,
      at: Date.now(),
      verb: call.verb,
      path: mask.address,
      method: call.binding === 'http+json' ? undefined : call.method && mask.body(call.method, 200),
      binding: call.binding,
      version: call.version,
      headers: mask.headers,
      body: mask.body(text, keptBodyLength),
      truncated: text.length > keptBodyLength,
      findings: mask.redactor.json(judgeRequest(stage, call)),
    };
    if (this.#requests.unshift(request) > keptRequests) this.#requests.pop();
    this.#onChange(request);
    // The parser's message quotes a piece of the body, which no mask would recognise.
    const { malformed } = call;
    return (status, refusal) => {
      if (request.status) return;
      Object.assign(request, { status, refusal: refusal && mask.redactor.text(malformed ?? refusal) });
      this.#onChange(request);
    };
  }

  /** Latest first. */
  page(offset: number, limit: number): Page<MockRequest> {
    return { items: this.#requests.slice(offset, offset + limit), total: this.#requests.length };
  }

  clear(): void {
    this.#requests = [];
  }
}
