import { z } from 'zod';
import type { CardChange } from '../card/diff/change';
import { agentId, jobId, returns } from './contract';
import { type CertificateSummary, certificateFiles, networkCalls } from './network';

const client = z.object({
  flow: z.enum(['clientCredentials', 'authorizationCode', 'deviceCode']),
  clientId: z.string(),
  /** Where the client secret goes: in a Basic header, which is the default, or in the form. */
  clientAuth: z.enum(['basic', 'post']).optional(),
  /** Separated by spaces. */
  scopes: z.string(),
  /** For providers that want the API named, such as Auth0. */
  audience: z.string().optional(),
  /** Of the redirect address, for providers that want it registered exactly. */
  port: z.int().min(1).max(65_535).optional(),
});
export type OAuthClient = z.infer<typeof client>;
export type SignInFlow = OAuthClient['flow'];

/** What is known of a token. For a JWT it is read from its claims, unverified. */
export interface TokenFacts {
  /** Milliseconds since the epoch. */
  expiresAt?: number;
  scopes?: string[];
  issuer?: string;
  subject?: string;
  renews: boolean;
}

/** A saved credential, without anything secret. */
export interface SavedCredential {
  slot: string;
  /** The workspace lists it, but this machine's keychain does not have it. */
  missing: boolean;
  /** Where it may be sent. */
  origins: string[];
  headerNames?: string[];
  username?: string;
  token?: TokenFacts;
  client?: OAuthClient & { tokenUrl: string; hasSecret: boolean };
  certificate?: CertificateSummary;
}

/** What the user must do for a sign-in to go on. */
export interface SignInPrompt {
  scheme: string;
  url: string;
  userCode?: string;
}

export interface AuthStatus {
  /** Of the agent's endpoint. What is saved now is bound to it. */
  origin?: string;
  /** The schemes of the requirement in force. Empty when the user chose to send none. */
  requirement?: string[];
  forCard: boolean;
  saved: SavedCredential[];
  /** Origins that calls would go to, or were meant for, and that the credentials may not reach yet. */
  withheldFrom: string[];
  /** TLS verification is skipped, and the credentials were not given for that. */
  withheldUnverified: boolean;
  prompt?: SignInPrompt;
}

export interface ExtendedCard {
  text: string;
  /** From the public card to this one. */
  changes: CardChange[];
}

/** A credential that the workspace lists and this machine lacks. */
export interface NeededCredential {
  agentId: string;
  agentName: string;
  slot: string;
  origin: string;
}

/** `origin` is the one that the user saw on the form. */
const binding = { agentId, origin: z.string() };

/** The queries follow the topics `auth` and `agents`. */
export const authCalls = {
  ...networkCalls,
  'auth.status': returns<AuthStatus>()({ agentId }),
  'auth.needed': returns<NeededCredential[]>()({}),
  /** A token, a key, or with `username` a password. */
  'auth.save': returns()({
    ...binding,
    scheme: z.string(),
    value: z.string(),
    username: z.string().optional(),
  }),
  'auth.saveCertificate': returns()({ ...binding, ...certificateFiles }),
  'auth.saveHeaders': returns()({ ...binding, headers: z.record(z.string(), z.string()) }),
  /** An absent client secret means the saved one, if it was given for this client and token endpoint. */
  'auth.signIn': returns()({
    ...binding,
    scheme: z.string(),
    client,
    clientSecret: z.string().optional(),
    jobId,
  }),
  'auth.clear': returns()({ agentId, slot: z.string() }),
  'auth.choose': returns()({ agentId, requirement: z.array(z.string()) }),
  'auth.useForCard': returns()({ agentId, forCard: z.boolean() }),
  /** Lets the saved credentials go to these origins too, or takes that back. */
  'auth.allowOrigins': returns()({ agentId, origins: z.array(z.string()), allowed: z.boolean() }),
  'auth.allowUnverified': returns()({ agentId, allowed: z.boolean() }),
  'auth.extendedCard': returns<ExtendedCard>()({ agentId, jobId }),
};
