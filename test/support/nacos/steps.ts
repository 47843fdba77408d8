import { openApp } from '../app';
import { operate } from './operator.js';

/** The app with a connection to a new namespace of this Nacos, and an operator to fill that. */
export async function connectTo(
  nacos,
  { as = 'admin', namespace = undefined, draft: changes = {}, app = openApp() } = {},
) {
  const operator = await operate(nacos, namespace);
  const admin = { username: nacos.username, password: nacos.password };
  const login = as === 'reader' ? await operator.addReader() : { admin, nobody: {} }[as];
  const draft = { addresses: nacos.url, namespace: operator.namespace, ...login, ...changes };
  const { id: registryId } = await app.call('registries.save', { draft });

  const entries = async (filter = {}) =>
    (await app.call('registries.entries', { registryId, offset: 0, limit: 1000, ...filter })).items;
  async function scan(request = {}) {
    await app.call('registries.scan', { registryId, ...request });
    return entries();
  }
  /** Scans, and adds what is found. Gives the first agent's id. */
  async function onboard(request = {}) {
    const keys = (await scan(request)).map(({ key }) => key);
    return (await app.call('registries.add', { keys })).agentIds[0];
  }
  return {
    app,
    operator,
    draft,
    registryId,
    entries,
    scan,
    onboard,
    poll: () => app.call('registries.poll', { registryId }),
    check: (more = {}) => app.call('registries.test', { draft: { ...draft, ...more } }),
  };
}

export const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
