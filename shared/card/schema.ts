/** The fields of a card in every version, after a2a.proto 1.0.1 and the JSON Schemas of 0.3.0, 0.2.6 and 0.1.0. */

import type { CardVersion } from './model';
import type { SchemeKind } from './read-security';
import { snakeCase } from './spelling';

/** An `address` is a string that the interface rules judge; `any` is left to a rule of its own. */
export type FieldType =
  'string' | 'address' | 'boolean' | 'object' | 'any' | { list: FieldType } | { map: FieldType } | Shape;

export interface Field {
  name: string;
  type: FieldType;
  versions: readonly CardVersion[];
  required: readonly CardVersion[];
  /** `optional` in the proto: a default value that was set is signed. */
  tracksPresence?: boolean;
  /** What does its job in the versions that lack it. */
  counterpart?: string;
}

export interface Shape {
  /** As a message names it. */
  label: string;
  fields: Field[];
  /** Each field under its own name and in snake_case. */
  byKey: Map<string, Field>;
  /** The security rules check it, so the walk over the card stops here. */
  checkedApart?: boolean;
  /** An unknown key changes what it means, so that is an error. This says what to write. */
  closed?: string;
}

export const allVersions = ['1.0', '0.3', '0.2', '0.1'] as const;
export const since02 = ['1.0', '0.3', '0.2'] as const;
export const since03 = ['1.0', '0.3'] as const;
export const only10 = ['1.0'] as const;
const before10 = ['0.3', '0.2', '0.1'] as const;
const in02And03 = ['0.3', '0.2'] as const;

type FieldEntry = Partial<Field> & { type: FieldType };

function shape(label: string, entries: Record<string, FieldEntry>, options: Partial<Shape> = {}): Shape {
  const fields = Object.entries(entries).map(
    ([name, entry]): Field => ({ name, versions: allVersions, required: [], ...entry }),
  );
  const byKey = new Map<string, Field>();
  for (const field of fields) byKey.set(snakeCase(field.name), field).set(field.name, field);
  return { label, fields, byKey, ...options };
}

const strings = { list: 'string' } as const;
const text = { type: 'string' } as const;
const requiredText = { type: 'string', required: allVersions } as const;
const toggle = { type: 'boolean', tracksPresence: true } as const;

const scopes = { type: { map: 'string' }, required: allVersions } as const;
// 1.0 requires nothing of the flows that it deprecates.
const olderScopes = { ...scopes, required: before10 };
const olderUrl = { ...text, required: before10 };

export const flowsShape = shape(
  'flows object',
  {
    authorizationCode: {
      type: shape('flow', {
        authorizationUrl: requiredText,
        tokenUrl: requiredText,
        refreshUrl: text,
        scopes,
        pkceRequired: { type: 'boolean', versions: only10 },
      }),
    },
    clientCredentials: { type: shape('flow', { tokenUrl: requiredText, refreshUrl: text, scopes }) },
    deviceCode: {
      type: shape('flow', {
        deviceAuthorizationUrl: requiredText,
        tokenUrl: requiredText,
        refreshUrl: text,
        scopes,
      }),
      versions: only10,
    },
    implicit: { type: shape('flow', { authorizationUrl: olderUrl, refreshUrl: text, scopes: olderScopes }) },
    password: { type: shape('flow', { tokenUrl: olderUrl, refreshUrl: text, scopes: olderScopes }) },
  },
  { checkedApart: true },
);

const everyScheme = { type: { ...text, versions: before10 }, description: text };

export const schemeShapes: Record<SchemeKind['wrapper'], Shape> = {
  apiKeySecurityScheme: shape('API key scheme', {
    ...everyScheme,
    name: requiredText,
    location: { ...requiredText, versions: only10, counterpart: 'in' },
    in: { ...requiredText, versions: before10, counterpart: 'location' },
  }),
  httpAuthSecurityScheme: shape('HTTP scheme', { ...everyScheme, scheme: requiredText, bearerFormat: text }),
  oauth2SecurityScheme: shape('OAuth scheme', {
    ...everyScheme,
    flows: { type: flowsShape, required: allVersions },
    oauth2MetadataUrl: { ...text, versions: since03 },
  }),
  openIdConnectSecurityScheme: shape('OpenID Connect scheme', {
    ...everyScheme,
    openIdConnectUrl: requiredText,
  }),
  mtlsSecurityScheme: shape('mutual TLS scheme', everyScheme),
};

const schemeWrapper = shape(
  'security scheme',
  Object.fromEntries(Object.entries(schemeShapes).map(([wrapper, type]) => [wrapper, { type }])),
  { checkedApart: true },
);

const scopeList = shape('scope list', { list: { type: strings } }, { closed: '{"list": ["scope"]}' });
const requirement = shape(
  'requirement',
  { schemes: { type: { map: scopeList } } },
  { closed: '{"schemes": {"NAME": {"list": ["scope"]}}}' },
);
const securityRequirements = { type: { list: requirement }, versions: only10, counterpart: 'security' };
const security = { type: { list: { map: strings } }, counterpart: 'securityRequirements' };

export const interfaceShape = shape('interface', {
  url: { type: 'address', required: allVersions },
  protocolBinding: { ...requiredText, versions: only10, counterpart: 'transport' },
  protocolVersion: { ...requiredText, versions: only10 },
  tenant: { ...text, versions: only10 },
  transport: { ...requiredText, versions: before10, counterpart: 'protocolBinding' },
});

const providerShape = shape('provider', {
  organization: requiredText,
  url: { ...text, required: since02 },
});

export const extensionShape = shape('extension', {
  uri: { ...text, required: before10 },
  description: text,
  required: { type: 'boolean' },
  params: { type: 'any' },
});

const capabilities = shape('capabilities object', {
  streaming: toggle,
  pushNotifications: toggle,
  extensions: { type: { list: extensionShape }, versions: since02 },
  extendedAgentCard: { ...toggle, versions: only10, counterpart: 'supportsAuthenticatedExtendedCard' },
  stateTransitionHistory: { ...toggle, versions: before10 },
});

export const skillShape = shape('skill', {
  id: requiredText,
  name: requiredText,
  description: { ...text, required: since02 },
  tags: { type: strings, required: since02 },
  examples: { type: strings },
  inputModes: { type: strings },
  outputModes: { type: strings },
  securityRequirements,
  security: { ...security, versions: ['0.3'] },
});

const signature = shape('signature', {
  protected: requiredText,
  signature: requiredText,
  header: { type: 'object' },
});
const authentication = shape('authentication object', {
  schemes: { type: strings, required: allVersions },
  credentials: text,
});
const nowAnInterface = { versions: in02And03, counterpart: 'supportedInterfaces' };

export const cardShape = shape('card', {
  name: requiredText,
  description: { ...text, required: since02 },
  version: requiredText,
  supportedInterfaces: {
    type: { list: interfaceShape },
    versions: only10,
    required: only10,
    counterpart: 'url',
  },
  url: { ...nowAnInterface, type: 'address', versions: before10, required: before10 },
  protocolVersion: { ...nowAnInterface, type: 'string', required: ['0.3'] },
  preferredTransport: { ...nowAnInterface, type: 'string' },
  additionalInterfaces: { ...nowAnInterface, type: { list: interfaceShape } },
  provider: { type: providerShape },
  documentationUrl: { ...text, tracksPresence: true },
  iconUrl: { ...text, versions: since02, tracksPresence: true },
  capabilities: { type: capabilities, required: allVersions },
  supportsAuthenticatedExtendedCard: {
    type: 'boolean',
    versions: in02And03,
    counterpart: 'capabilities.extendedAgentCard',
  },
  securitySchemes: { type: { map: schemeWrapper }, versions: since02, counterpart: 'authentication' },
  securityRequirements,
  security: { ...security, versions: in02And03 },
  authentication: { type: authentication, versions: ['0.1'], counterpart: 'securitySchemes' },
  defaultInputModes: { type: strings, required: since02 },
  defaultOutputModes: { type: strings, required: since02 },
  skills: { type: { list: skillShape }, required: allVersions },
  signatures: { type: { list: signature }, versions: since03 },
});

/** Whether a value is the right kind of JSON for a type. It does not look inside. */
export function isOfKind(value: unknown, type: FieldType): boolean {
  if (type === 'any') return true;
  if (type === 'string' || type === 'address') return typeof value === 'string';
  if (type === 'boolean') return typeof value === 'boolean';
  if (typeof value !== 'object' || value === null) return false;
  return Array.isArray(value) === (type !== 'object' && 'list' in type);
}
