import type { JsonObject } from '../json';

/** An Agent Card of any version, read into one shape. The raw JSON keeps whatever this leaves out. */
export interface Card {
  /** The version that the card is judged by. */
  protocolVersion: CardVersion;
  /** Empty when the card has none. */
  name: string;
  description: string;
  /** The agent's own version. */
  version?: string;
  /** An id that the card declares for the agent. No specification defines one, but many cards have it. */
  declaredId?: string;
  provider?: { organization?: string; url?: string };
  documentationUrl?: string;
  iconUrl?: string;
  /** Best first, without repeats. */
  interfaces: CardInterface[];
  capabilities: Capabilities;
  extensions: Extension[];
  inputModes: string[];
  outputModes: string[];
  skills: Skill[];
  securitySchemes: SecurityScheme[];
  /** Alternatives: meeting any one is enough. */
  security: Requirement[];
  signatureCount: number;
  metadata?: JsonObject;
}

export type CardVersion = '1.0' | '0.3' | '0.2' | '0.1';

export interface CardInterface {
  url: string;
  /** A `Binding`, or as the card wrote it when it is none of ours. */
  binding: string;
  /** Major and minor. It may be one that we do not speak. */
  version: string;
  tenant?: string;
  /** `provider` is a last resort, which is called only once the user confirms it. */
  source: 'supportedInterfaces' | 'endpoints' | 'url' | 'additionalInterfaces' | 'provider';
  /** JSON Pointer to the address in the raw card. */
  pointer: string;
}

export interface Capabilities {
  streaming: boolean;
  pushNotifications: boolean;
  extendedAgentCard: boolean;
  /** Whatever else stands under `capabilities`, apart from `extensions`. */
  other: JsonObject;
}

export interface Extension {
  uri: string;
  description?: string;
  required: boolean;
  params?: JsonObject;
}

export interface Skill {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples: string[];
  inputModes: string[];
  outputModes: string[];
  security: Requirement[];
  pointer: string;
}

/** Schemes that apply together, each with the scopes it needs. */
export type Requirement = { scheme: string; scopes: string[] }[];

export interface OAuthFlow {
  kind: 'authorizationCode' | 'clientCredentials' | 'deviceCode' | 'implicit' | 'password';
  authorizationUrl?: string;
  deviceAuthorizationUrl?: string;
  tokenUrl?: string;
  refreshUrl?: string;
  pkceRequired?: boolean;
  /** Each scope with its description. */
  scopes: Record<string, string>;
}

export type SecurityScheme = { name: string; description?: string; pointer: string } & (
  | { kind: 'apiKey'; location: 'header' | 'query' | 'cookie'; parameter: string }
  /** `scheme` is in lower case: `bearer`, `basic`. */
  | { kind: 'http'; scheme: string; bearerFormat?: string }
  | { kind: 'oauth2'; flows: OAuthFlow[]; metadataUrl?: string }
  | { kind: 'openIdConnect'; url: string }
  | { kind: 'mutualTls' }
  | { kind: 'unknown' }
);
