import { extensionEntry } from './extensions';
import { ifaceBinding, ifaceHost, ifaceHttps, ifacePreferred, ifaceUrl, ifaceVersion } from './interfaces';
import { securityOauth } from './oauth';
import type { Rule, RuleInfo } from './rule';
import { cardSecrets } from './secrets';
import { extendedCardScheme, securityReference, securityScheme } from './security';
import { signatureHeader, signatureValid } from './signatures';
import { mediaTypes, skillIdUnique } from './skills';
import { cardEmptyList, cardForeignField, cardJson, cardRequired, cardTypes } from './structure';

export const staticRules: readonly Rule[] = [
  cardJson,
  cardRequired,
  cardTypes,
  cardEmptyList,
  cardForeignField,
  ifaceUrl,
  ifaceHttps,
  ifaceHost,
  ifaceBinding,
  ifaceVersion,
  ifacePreferred,
  skillIdUnique,
  mediaTypes,
  securityScheme,
  securityReference,
  securityOauth,
  extendedCardScheme,
  extensionEntry,
  cardSecrets,
  signatureHeader,
];

/** Every card rule as plain data, for reports, SARIF and the rule reference. */
export const cardRules: readonly RuleInfo[] = [...staticRules, signatureValid].map(
  ({ id, level, spec, olderSpec, versions, summary }) => ({
    id,
    level,
    spec,
    olderSpec,
    versions,
    summary,
  }),
);
