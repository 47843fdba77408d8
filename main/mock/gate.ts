import { setTimeout as sleep } from 'node:timers/promises';
import {
  fromJsonRpcErrorResponse,
  RequestMalformedError,
  VersionNotSupportedError,
} from '@a2a-js/sdk/errors';
import { excerpt } from '#shared/format';
import { denialOf } from './auth';
import type { Call, Stage } from './stage';
import { negotiatedVersion } from './versions';

/** A refusal from in front of the agent, as a gateway would give it. It is no A2A error. */
export class StatusRefusal extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly challenge?: string,
  ) {
    super(message);
  }
}

function errorFault(code: number): Error {
  const message = `The mock is set to answer with the error ${code}.`;
  if (code > 0) return new StatusRefusal(code, message, code === 401 ? 'Bearer realm="mock"' : undefined);
  return fromJsonRpcErrorResponse({ jsonrpc: '2.0', id: null, error: { code, message } });
}

/** Applies the faults, and the card's demands. `signal` aborts when the caller has gone. */
export async function admit(stage: Stage, call: Call, signal: AbortSignal): Promise<void> {
  const { delayMs, error } = stage.behaviour.faults ?? {};
  if (delayMs) await sleep(delayMs, undefined, { signal });
  const denial = denialOf(stage, call);
  if (denial) throw new StatusRefusal(401, denial.message, denial.challenge);
  if (error) throw errorFault(error);
  if (!call.version) {
    const served = [...new Set(call.served.map(({ version }) => version))].join(' and ');
    const requested = excerpt(negotiatedVersion(call.requestedVersion));
    throw new VersionNotSupportedError(`This agent speaks A2A ${served}, not ${requested}.`);
  }
}

/** What is wrong with the tenant of a call, if anything (§8.3.2). */
export function tenantFault({ served, version, tenant }: Call): string | undefined {
  const declared = served.filter((each) => each.version === '1.0').map((each) => each.tenant);
  if (version !== '1.0' || declared.includes(tenant)) return undefined;
  const names = declared.filter(Boolean).join(' or ');
  if (!tenant) return `The request names no tenant, and this interface has the tenant ${names}.`;
  return `The request names the tenant "${excerpt(tenant)}", and this interface has ${names || 'none'}.`;
}

export function checkTenant(call: Call): void {
  const fault = tenantFault(call);
  if (fault) throw new RequestMalformedError(fault);
}

/** Passes on the first `count` events of a stream. At the next it calls `cut`, and the task goes on unheard. */
export function cutting<Event>(count: number, write: (event: Event) => boolean, cut: () => void) {
  let written = 0;
  return (event: Event): boolean => {
    if (written++ < count) return write(event);
    if (written === count + 1) cut();
    return true;
  };
}
