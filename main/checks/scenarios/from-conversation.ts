import type { Turn } from '#shared/api/chat';
import type { Expectation, ScenarioTurn } from '#shared/api/scenarios';
import { countOpen } from '#shared/review';
import { escapeVariables } from '#shared/variables';
import { artifactTypes } from './expectations';

/** What held for this answer and is likely to hold again. An agent's words seldom are. */
function expectationsOf({ phase, reply, findings }: Turn): Expectation[] {
  const state = (phase === 'done' && reply.state) || 'completed';
  const types = artifactTypes(reply).filter((type) => type !== 'text/plain');
  return [
    { kind: 'state', state },
    ...types.map((mediaType) => ({ kind: 'artifact', mediaType }) as const),
    ...(countOpen(findings, 'error') === 0 ? [{ kind: 'no-errors' } as const] : []),
  ];
}

/** `streams` is what the card offers, which a scenario follows unless the user chose otherwise. */
export function toScenarioTurn(turn: Turn, streams: boolean): ScenarioTurn {
  const { parts, extensions, metadata } = turn.message;
  const [first] = parts;
  const text = first?.kind === 'text' && !first.mediaType && !first.metadata ? first.text : undefined;
  const others = parts.slice(text ? 1 : 0);
  const { stream, pushConfig: _push, returnImmediately, ...rest } = turn.options;
  const options = { ...rest, stream: stream === streams || returnImmediately ? undefined : stream };
  return escapeVariables({
    text,
    parts: others.length > 0 ? others : undefined,
    extensions: extensions?.length ? extensions : undefined,
    metadata,
    options: Object.values(options).some((value) => value !== undefined) ? options : undefined,
    expect: expectationsOf(turn),
  });
}
