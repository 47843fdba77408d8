import type { Namespace } from '#shared/api/registries';
import { asArray, asObject, asString, isObject } from '#shared/json';
import { A2aRegistry } from './a2a-registry';
import type { Call, NacosLink } from './link';
import { Naming } from './naming';
import { ignoreRefusal, NacosFailure } from './reply';

const noSuchConfig = 20_004;

/** One namespace of a Nacos server, the same on every version. */
export class NacosClient {
  readonly naming: Naming;
  readonly agents: A2aRegistry;

  constructor(
    readonly link: NacosLink,
    readonly namespace: string,
  ) {
    this.naming = new Naming(link, namespace);
    this.agents = new A2aRegistry(link, namespace);
  }

  /** Nothing when this login may not list them. On 3.x only admins may, except through the console. */
  async namespaces(): Promise<Namespace[] | undefined> {
    const { link } = this;
    const read = (call: Omit<Call, 'action'>) =>
      link.data({ action: 'list the namespaces', ...call }).catch(ignoreRefusal);
    const { hasV3 } = await link.server();
    let data = await read({ path: hasV3 ? '/v3/admin/core/namespace/list' : '/v1/console/namespaces' });
    if (!data && hasV3 && link.settings.consoleAddress) {
      data = await read({ path: '/v3/console/core/namespace/list', onConsole: true });
    }
    if (!data) return undefined;
    return asArray(data)
      .filter(isObject)
      .map(({ namespace, namespaceShowName }) => {
        // 2.x lists the default namespace with an empty id.
        const id = asString(namespace) ?? 'public';
        return { id, name: asString(namespaceShowName) ?? id };
      });
  }

  /** Nothing when there is no such config. */
  async config(group: string, dataId: string): Promise<string | undefined> {
    const { link, namespace } = this;
    const action = `read the config ${dataId}`;
    try {
      if ((await link.server()).hasV3) {
        const params = { dataId, groupName: group, namespaceId: namespace };
        return asString(asObject(await link.data({ action, path: '/v3/client/cs/config', params }))?.content);
      }
      // 2.x keeps the configs of the default namespace under an empty tenant.
      const params = { dataId, group, tenant: namespace === 'public' ? undefined : namespace };
      return (await link.call({ action, path: '/v1/cs/configs', params, isDocument: true })).text;
    } catch (error) {
      if (error instanceof NacosFailure && (error.status === 404 || error.nacosCode === noSuchConfig))
        return undefined;
      throw error;
    }
  }
}
