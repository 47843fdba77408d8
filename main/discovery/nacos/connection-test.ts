import type { ConnectionTest, Namespace } from '#shared/api/registries';
import { Failure, type Problem, toProblem } from '#shared/problem';
import type { NacosClient } from './client';
import type { NacosLink } from './link';
import { isRefusal, NacosFailure } from './reply';

/** Nacos answers for a namespace that does not exist with empty lists, so only the list of them tells. */
export function checkNamespace(id: string, namespaces: Namespace[] | undefined): Problem[] {
  if (id === 'public' || namespaces?.some((each) => each.id === id)) return [];
  if (!namespaces) {
    const message = `This login may not list namespaces, so it cannot tell whether ${id} exists.`;
    return [{ code: 'registry', message, hint: 'With the console address, any user can list them.' }];
  }
  const named = namespaces.find((each) =>
    [each.name, each.id].some((name) => name.toLowerCase() === id.toLowerCase()),
  );
  const ids = namespaces.slice(0, 20).map((each) => each.id);
  throw new NacosFailure('no-namespace', {
    message: `Nacos has no namespace with the id ${id}.`,
    hint: named ? `The id of "${named.name}" is ${named.id}.` : `Its ids are ${ids.join(', ')}.`,
  });
}

async function failingAddresses(link: NacosLink): Promise<Problem[]> {
  const { addresses } = link.settings;
  if (addresses.length === 1) return [];
  const results = await Promise.allSettled(addresses.map((origin) => link.identify(origin)));
  return results.flatMap((result) => (result.status === 'rejected' ? toProblem(result.reason) : []));
}

/** What this login may not read of the namespace. When that is everything, the test fails. */
async function refusedLists({ link, naming, agents }: NacosClient): Promise<Problem[]> {
  const lists: Promise<unknown>[] = [naming.list(link.settings.group)];
  if ((await link.server()).hasA2aRegistry) lists.push(agents.list());
  const errors = (await Promise.allSettled(lists)).flatMap((each) =>
    each.status === 'rejected' ? [each.reason] : [],
  );
  const fatal = errors.length === lists.length ? errors[0] : errors.find((error) => !isRefusal(error));
  if (fatal) throw fatal;
  return errors.map(toProblem);
}

/** Goes as far as it can, and names the first thing that is wrong. */
export async function testConnection(client: NacosClient): Promise<ConnectionTest> {
  const { link, namespace } = client;
  const result: ConnectionTest = { outcome: 'ok', warnings: [] };
  try {
    result.version = (await link.server()).version;
    if (result.version.endsWith('.x')) {
      const message = 'Nacos does not give its version, so that was told from the calls that it answers.';
      result.warnings.push({ code: 'registry', message });
    }
    result.warnings.push(...(await failingAddresses(link)));
    result.namespaces = await client.namespaces().catch((error) => {
      // The API has just answered, so this is the console, which a scan can do without.
      if (error instanceof NacosFailure || !link.settings.consoleAddress) throw error;
      result.warnings.push({ ...toProblem(error), hint: 'Check the console address.' });
      return undefined;
    });
    result.warnings.push(...checkNamespace(namespace, result.namespaces));
    result.warnings.push(...(await refusedLists(client)));
    return result;
  } catch (error) {
    if (!(error instanceof Failure) || link.signal?.aborted) throw error;
    const { problem } = error;
    if (error instanceof NacosFailure) return { ...result, outcome: error.fault, problem };
    if (problem.code === 'bad-reply') return { ...result, outcome: 'not-nacos', problem };
    return {
      ...result,
      outcome: ['registry', 'limit'].includes(problem.code) ? 'server-error' : 'unreachable',
      problem,
    };
  }
}
