import type { Services } from '#main/services';
import type { CallInput, CallName, CallOutput } from '#shared/api/index';
import type { Session } from '../session';

export type Handler<Name extends CallName> = (
  input: CallInput<Name>,
  services: Services,
  session: Session,
) => CallOutput<Name> | Promise<CallOutput<Name>>;

/** One handler for each call of a section of the contract. The compiler refuses a missing one. */
export type Handlers<Section> = { [Name in keyof Section & CallName]: Handler<Name> };
