import { Connections } from '#main/discovery/nacos/connections';
import { readSettings } from '#main/discovery/nacos/settings';
import type { Services } from '#main/services';
import type { ConnectionDraft } from '#shared/api/registries';
import { fail } from '#shared/problem';

export interface ConnectionOptions {
  namespace?: string;
  group?: string;
  username?: string;
  contextPath?: string;
  console?: string;
  insecure?: boolean;
  json?: boolean;
}

export function draftOf(addresses: string, options: ConnectionOptions): ConnectionDraft {
  const { namespace, group, username, contextPath } = options;
  const password = username ? process.env.NACOS_PASSWORD : undefined;
  if (username && !password)
    fail('invalid-input', '--username needs a password.', 'Put it in the variable NACOS_PASSWORD.');
  return {
    addresses,
    namespace,
    group,
    username,
    password,
    contextPath,
    consoleAddress: options.console,
    skipTlsVerification: options.insecure,
  };
}

/** A workspace that has this server already keeps its connection, and so its agents, as they are. */
export async function connectionFor(services: Services, draft: ConnectionDraft): Promise<string> {
  const connections = services.use(Connections);
  const { addresses, contextPath, username } = readSettings(draft);
  const same = connections.store
    .connections()
    .find(
      (each) =>
        each.addresses.join() === addresses.join() &&
        each.contextPath === contextPath &&
        each.username === username,
    );
  const kept = same && {
    id: same.id,
    name: same.name,
    namespace: same.namespace,
    group: same.group,
    consoleAddress: draft.consoleAddress ?? same.consoleAddress,
  };
  return (await connections.save({ ...draft, ...kept })).id;
}
