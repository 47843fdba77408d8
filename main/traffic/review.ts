import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { FrameDecoder } from '#main/a2a/bindings/binding';
import { splitFrames } from '#main/net/framing';
import type { Services } from '#main/services';
import type { TrafficStore } from '#main/workspace/traffic-store';
import { ReplyReader } from '#shared/a2a/reply-reader';
import { deliveryFindings, judgeCardFetch } from '#shared/a2a/rules/jury';
import type { JudgedCall } from '#shared/a2a/rules/rule';
import type { Exchange } from '#shared/api/traffic';
import { cardLikeness } from '#shared/card/recognise';
import type { Finding } from '#shared/finding';
import { isObject } from '#shared/json';
import { toProblem } from '#shared/problem';
import { decoderOf, recordedFrames } from './frames';
import { recordedCall } from './recorded-call';

const sliceMs = 10;
/** A view waits this long for findings. Later ones reach it as a change. */
const patienceMs = 40;
/** Between slices of a stream that is still arriving, so that reading it comes first. */
const restMs = 100;

interface Replay {
  reader: ReplyReader<JudgedCall>;
  decode: FrameDecoder;
  nextFrame: number;
}

/**
 * Runs the reply rules over the record, so that every exchange has its findings, whoever made it and
 * whenever. It works a slice at a time, and keeps what it found.
 */
export class Review {
  private readonly store: TrafficStore;
  /** Of the exchanges that are still open, or too long for one slice. */
  private readonly replays = new Map<number, Replay>();
  private running: Promise<void> | undefined;
  private wanted = false;
  private closed = false;

  constructor(private readonly services: Services) {
    this.store = services.context.workspace.traffic;
  }

  /** Starts on whatever is new, and resolves when that is done or has taken too long to wait for. */
  async catchUp(): Promise<void> {
    this.wanted = true;
    this.running ??= this.run()
      // On a full disk the findings cannot be kept, and the record must stay readable without them.
      .catch(() => this.replays.clear())
      .finally(() => {
        this.running = undefined;
      });
    await Promise.race([this.running, sleep(patienceMs)]);
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.running;
  }

  private async run(): Promise<void> {
    while (this.wanted && !this.closed) {
      this.wanted = false;
      let isOutrun = false;
      let exchange = this.store.unjudgedBefore(Number.MAX_SAFE_INTEGER);
      while (exchange && !this.closed) {
        const isBehind = await this.advance(exchange);
        if (exchange.open) isOutrun ||= isBehind;
        else this.wanted ||= isBehind;
        await nextTurn();
        exchange = this.store.unjudgedBefore(exchange.id);
      }
      if (isOutrun) {
        await sleep(restMs);
        this.wanted = true;
      }
    }
  }

  /** Judges one slice of it, and says whether recorded frames are left. */
  private async advance(exchange: Exchange): Promise<boolean> {
    const { id, purpose, open } = exchange;
    let findings: Finding[];
    try {
      if (purpose.delivery) findings = await this.judgeDelivery(exchange);
      else if (purpose.confidential) findings = [];
      else if (purpose.protocol) findings = await this.replay(exchange);
      else findings = open ? [] : await this.judgeCard(exchange);
    } catch (error) {
      // One record that cannot be read must not keep the others from being judged.
      const message = `This exchange could not be judged: ${toProblem(error).message}`;
      findings = [{ rule: 'not-judged', level: 'info', message }];
      this.replays.delete(id);
    }
    const isBehind = (this.replays.get(id)?.nextFrame ?? exchange.frameCount) < exchange.frameCount;
    const judged = !open && !isBehind;
    const refused = this.replays.get(id)?.reader.error !== undefined;
    if (judged) this.replays.delete(id);
    if (judged || JSON.stringify(findings) !== JSON.stringify(exchange.findings)) {
      this.store.saveReview(id, { findings, refused, judged });
      this.services.context.changed('traffic');
    }
    return isBehind;
  }

  private async requestPayload(exchange: Exchange) {
    const body = this.store.requestBody(exchange.id);
    return body && (await decoderOf(exchange, 'request'))(body)[0];
  }

  private async judgeDelivery(exchange: Exchange): Promise<Finding[]> {
    const { id, purpose, request } = exchange;
    // A call that belongs to no config has no version to be judged by.
    if (!purpose.protocol) return [];
    // A webhook's body is JSON, whichever binding the config was made on.
    const payload = await this.requestPayload({ ...exchange, purpose: { label: purpose.label } });
    const { version } = purpose.protocol;
    return deliveryFindings({ ...purpose.delivery, version, headers: request.headers, payload }, id);
  }

  private async judgeCard(exchange: Exchange): Promise<Finding[]> {
    const { id, purpose, request, response: head, problem } = exchange;
    if (purpose.label !== 'Agent Card') return [];
    const [body] = recordedFrames(this.store, exchange);
    const card = body && (await decoderOf(exchange))(body.frame)[0]?.json;
    const gaveCard = head?.status === 200 && isObject(card) && cardLikeness(card) === 'card';
    return head && !gaveCard ? [] : judgeCardFetch({ url: request.url, head, problem }, card, id).findings;
  }

  private async begin(
    exchange: Exchange,
    protocol: NonNullable<Exchange['purpose']['protocol']>,
  ): Promise<Replay> {
    const { purpose, request, response } = exchange;
    const call = recordedCall(
      { ...protocol, url: request.url },
      purpose.label,
      (await this.requestPayload(exchange))?.json,
    );
    const mayNeedCard = response?.framing === 'grpc' || (response?.status ?? 0) >= 400;
    const agent = mayNeedCard && purpose.agentId ? this.services.agents.load(purpose.agentId) : undefined;
    const declaresAuth = agent?.document && agent.card.securitySchemes.length > 0;
    const replay = {
      reader: new ReplyReader({ ...call, declaresAuth, earlier: purpose.earlier }),
      decode: await decoderOf(exchange),
      nextFrame: 0,
    };
    this.replays.set(exchange.id, replay);
    return replay;
  }

  private async replay(exchange: Exchange): Promise<Finding[]> {
    const { id, purpose, response, frameCount } = exchange;
    const isRedirect = Math.floor((response?.status ?? 0) / 100) === 3;
    if (!purpose.protocol || isRedirect || (exchange.open && !response)) return [];
    const replay = this.replays.get(id) ?? (await this.begin(exchange, purpose.protocol));
    const { reader, decode } = replay;
    if (response && !reader.head) reader.start(response, id, exchange.startedAt);

    const deadline = performance.now() + sliceMs;
    for (const { bytes, firstFrame, at } of this.store.batches(id, replay.nextFrame)) {
      replay.nextFrame = firstFrame;
      for (const frame of splitFrames(response?.framing ?? 'body', bytes)) {
        for (const payload of decode(frame)) reader.read(payload, replay.nextFrame, at);
        replay.nextFrame++;
      }
      if (replay.nextFrame < frameCount && performance.now() > deadline) return reader.findings;
    }
    replay.nextFrame = Math.max(replay.nextFrame, frameCount);
    // An exchange whose process was killed has no end time, and must not be given today's.
    if (!exchange.open) reader.end({ ...exchange, timing: { end: 0, ...exchange.timing } });
    return reader.findings.map((finding) => ({ ...finding, exchangeId: id }));
  }
}
