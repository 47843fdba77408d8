import type { AppEvent, Bridge, CallInput, CallName, CallOutput, Topic } from '#shared/api/index';
import { Failure } from '#shared/problem';
import { connectSocket, useConnection } from './socket';

declare global {
  interface Window {
    loupe?: Bridge;
  }
}

export const isDesktop = window.loupe !== undefined;

const bridge = window.loupe ?? connectSocket();

/** Rejects with a `Failure`. */
export async function call<Name extends CallName>(
  name: Name,
  input: CallInput<Name>,
): Promise<CallOutput<Name>> {
  const result = await bridge.call(name, input);
  if (!result.ok) throw new Failure(result.problem);
  return result.value as CallOutput<Name>;
}

const listeners = new Set<(event: AppEvent) => void>();

bridge.subscribe((events) => {
  for (const event of events) {
    for (const listener of [...listeners]) listener(event);
  }
});

type EventOf<Type> = Extract<AppEvent, { type: Type }>;

/** Returns the function that unsubscribes. */
export function onEvent<Type extends AppEvent['type']>(
  type: Type,
  handle: (event: EventOf<Type>) => void,
): () => void {
  const listener = (event: AppEvent) => {
    if (event.type === type) handle(event as EventOf<Type>);
  };
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Also fires on a reconnection, since anything may have changed meanwhile. */
export function onChange(topics: readonly Topic[], handle: () => void): () => void {
  const stopEvents = onEvent('changed', ({ topic }) => {
    if (topics.includes(topic)) handle();
  });
  const stopConnection = useConnection.subscribe((state) => {
    if (state === 'open') handle();
  });
  return () => {
    stopEvents();
    stopConnection();
  };
}

/** An id for a job or a row. `randomUUID` is missing on a web host that is reached by plain HTTP. */
export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join('-');
}
