import { onTestFinished, vi } from 'vitest';
import { startFakeNacos } from '../../../support/nacos/fake.js';
import { startReplica } from '../../../support/nacos/services';
import { connectTo } from '../../../support/nacos/steps';

export async function fake(options = {}) {
  const nacos = await startFakeNacos(options);
  onTestFinished(() => nacos.close());
  return nacos;
}

export async function connected({ version = '3.1.0', ...options } = {}) {
  const nacos = await fake({ version });
  return { nacos, ...(await connectTo(nacos, options)) };
}

/** A saved agent with two replicas. */
export async function withReplicas() {
  const setup = await connected();
  const replicas = await Promise.all([startReplica(), startReplica()]);
  for (const replica of replicas)
    await setup.operator.register('orders', replica, { agent_url: replica.url });
  return { ...setup, replicas, agentId: await setup.onboard() };
}

/** A clock that a test moves. It must be in place before the app opens. */
export function movableClock() {
  const real = Date.now;
  let ahead = 0;
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => real() + ahead);
  onTestFinished(() => spy.mockRestore());
  return (ms) => {
    ahead += ms;
  };
}

export const asked = (nacos, path) => nacos.requests.filter((request) => request.path.endsWith(path));
