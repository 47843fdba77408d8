import { replyRules } from '#shared/a2a/rules/index';
import { cardRules } from '#shared/card/rules/catalogue';
import type { RuleInfo } from '#shared/conformance';
import { bindingsAgree, cardDiscovery, cardRevalidate } from './agent';
import { authEnforced, authScope, extendedCard } from './auth';
import { ifaceAnswers } from './gate';
import { listBadParams, listFilterPaging, listShape } from './list';
import type { AgentProbe, Probe, ProbeInfo } from './probe';
import { pushConfig, pushDelivery } from './push';
import {
  rpcBadRequest,
  rpcExtras,
  subscribeVerb,
  taskNotFound,
  unknownField,
  versionNegotiation,
} from './requests';
import {
  capabilityOff,
  contextKept,
  extensionRequired,
  sendBasic,
  sendEdgeInput,
  sendImmediate,
  sendInvalid,
  sendMediaType,
  sendUnknownTask,
} from './sends';
import { streamBasic, subscribeLive } from './streams';
import { cancelRunning, getTask, multiTurn, terminalRefuses } from './tasks';

export const agentProbes: readonly AgentProbe[] = [cardDiscovery, cardRevalidate, bindingsAgree];

/** They run once `iface-answers` has found that the interface does. Reads come first. */
export const interfaceProbes: readonly Probe[] = [
  rpcBadRequest,
  rpcExtras,
  taskNotFound,
  versionNegotiation,
  unknownField,
  subscribeVerb,
  authEnforced,
  extendedCard,
  listShape,
  listBadParams,
  sendBasic,
  streamBasic,
  listFilterPaging,
  terminalRefuses,
  multiTurn,
  subscribeLive,
  pushConfig,
  pushDelivery,
  cancelRunning,
  getTask,
  sendImmediate,
  sendEdgeInput,
  contextKept,
  authScope,
  capabilityOff,
  extensionRequired,
  sendInvalid,
  sendMediaType,
  sendUnknownTask,
];

export const probes: readonly ProbeInfo[] = [
  cardDiscovery,
  cardRevalidate,
  ifaceAnswers,
  ...interfaceProbes,
  bindingsAgree,
];

function describe(kind: RuleInfo['kind'], rules: readonly Omit<RuleInfo, 'kind'>[]): RuleInfo[] {
  return rules.map(({ id, level, spec, summary, effect }) => ({ id, kind, level, spec, summary, effect }));
}

/** The rows of the grid, as plain data. */
export const allRules: readonly RuleInfo[] = [
  ...describe('probe', probes),
  ...describe('reply', replyRules),
  ...describe('card', cardRules),
];
