import { systemKeychain } from '#main/auth/keychain';
import { Damage } from '#main/workspace/damage';
import { type AppEvent, type CallInput, type CallName, calls, type Result } from '#shared/api/index';
import { checkDepth } from '#shared/json-limits';
import { fail, toProblem } from '#shared/problem';
import { handlers } from './handlers';
import type { Handler } from './handlers/handlers';
import { type HostParts, Session } from './session';

/** The contract, served. The desktop app and the web host only carry its calls and events. */
export interface App {
  /** Checks its arguments, which come from a page, and never throws. */
  call(name: unknown, input: unknown): Promise<Result>;
  subscribe(listener: (events: AppEvent[]) => void): () => void;
  close(): Promise<void>;
}

function isCallName(name: unknown): name is CallName {
  return typeof name === 'string' && Object.hasOwn(calls, name);
}

async function dispatch<Name extends CallName>(
  session: Session,
  name: Name,
  input: unknown,
): Promise<unknown> {
  checkDepth('That is', input);
  const checked = calls[name].input.safeParse(input);
  if (!checked.success) {
    const faults = checked.error.issues.map(
      ({ path, message }) => `${path.join('.') || 'input'}: ${message}`,
    );
    fail('invalid-input', `${faults.join('; ')}.`);
  }
  await session.ready;
  const handler: Handler<Name> = handlers[name];
  const { services } = session;
  try {
    return await handler(checked.data as CallInput<Name>, services, session);
  } catch (error) {
    // So that the window offers to remove it. The screen that needed the record can offer nothing.
    if (error instanceof Damage && error.place) services.context.workspace.db.damage.note(error);
    throw error;
  }
}

export function createApp(parts: HostParts): App {
  const session = new Session(parts, parts.keychain ?? systemKeychain());
  let closing: Promise<void> | undefined;
  return {
    async call(name, input) {
      try {
        if (!isCallName(name)) fail('invalid-input', 'There is no such call.');
        return { ok: true, value: await dispatch(session, name, input) };
      } catch (error) {
        return { ok: false, problem: toProblem(error) };
      }
    },
    subscribe: (listener) => session.events.subscribe(listener),
    close: () => (closing ??= session.close()),
  };
}
