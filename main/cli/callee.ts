import type { ServiceParts, Services } from '#main/services';
import type { Callee } from '#main/tasks/tasks';
import { type CallOptions, overridesOf, resolveCallee } from './call-options';
import { withTargets } from './services';
import { reportMiss } from './target';

/** For a command that calls one agent. When the target gives none, that is reported and `work` is not run. */
export function withCallee(
  target: string,
  options: CallOptions,
  work: (services: Services, callee: Callee) => Promise<void>,
  parts?: Partial<ServiceParts>,
): Promise<void> {
  const resolveAndWork = async (services: Services) => {
    const resolution = await resolveCallee(services, target, options);
    const { agentId } = resolution;
    if (!agentId) return reportMiss(resolution, options);
    await work(services, { agentId, overrides: await overridesOf(services, agentId, options) });
  };
  return withTargets([target], options, resolveAndWork, parts);
}
