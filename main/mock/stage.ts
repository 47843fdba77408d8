import type { Binding, Version } from '#shared/a2a/protocol';
import type { Faults } from '#shared/api/mocks';
import type { HeaderList } from '#shared/api/traffic';
import type { JsonObject } from '#shared/json';
import type { MockCard, Served } from './card';
import type { RequestLog } from './requests/log';
import type { Respond } from './turn';

/** All that decides how an agent answers. It can be replaced while the agent runs. */
export interface Behaviour {
  /** Of any version. Its interfaces are served, at our own address. */
  card: JsonObject;
  respond: Respond;
  faults?: Faults;
  /** Where credentials are needed, any will do. */
  anyCredential?: boolean;
}

/** What the bindings of one running agent share. */
export interface Stage {
  behaviour: Behaviour;
  card: MockCard;
  /** With the port. */
  host: string;
  log?: RequestLog;
}

/** A request on any binding, as far as it could be read. */
export interface Call {
  verb: string;
  path: string;
  query: URLSearchParams;
  headers: HeaderList;
  /** The body, or on gRPC the message as JSON. */
  text(): string;
  /** The interfaces at its address. With none, it asked for the card or for nothing that is there. */
  served: Served[];
  binding?: Binding;
  requestedVersion?: string;
  /** The version that it is answered in. Absent when the one that it asked for is not served. */
  version?: Version;
  /** The JSON-RPC or gRPC method, or the path below an HTTP+JSON interface. */
  method?: string;
  params?: JsonObject;
  tenant?: string;
  /** Why its body is no request at all. */
  malformed?: string;
}

export function asksForExtendedCard({ method = '' }: Call): boolean {
  return /^(Get(Extended)?AgentCard|agent\/getAuthenticatedExtendedCard|\/extendedAgentCard|\/v1\/card|\/agent\/authenticatedExtendedCard)$/.test(
    method,
  );
}
