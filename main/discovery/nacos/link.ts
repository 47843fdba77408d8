import pLimit from 'p-limit';
import type { Context } from '#main/context';
import { NetFailure, type NetRequest } from '#main/net/request';
import type { ConnectionSettings } from '#shared/api/registries';
import { asString } from '#shared/json';
import { parseObject } from '#shared/json-limits';
import { fail } from '#shared/problem';
import { identify, type Server } from './identify';
import { checkReply, failureOf, NacosFailure, type Reply } from './reply';

const timeoutMs = 10_000;
/** A scan would otherwise open a connection to Nacos for each agent that it has under way. */
const requestsAtOnce = 256;
/** There is no call to renew a token, so we log in again once this much of its life has passed. */
const tokenLifeUsed = 0.9;
const proxyFaults = [502, 503, 504];
const accessDenied = 10_001;

export interface Login {
  username: string;
  password: string;
}

/** What the links of one connection share. It lives in memory only. */
export interface LinkMemory {
  server?: Server;
  /** The one that answered last. */
  address?: string;
  token?: { value: string; renewAt: number };
}

export interface Call {
  /** Completes "Nacos could not …". */
  action: string;
  method?: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Below the context path. */
  path: string;
  /** The query of a GET or a DELETE, and otherwise a form. */
  params?: Record<string, string | number | boolean | undefined>;
  headers?: Record<string, string>;
  /** Goes to the console's address, which the connection must have. */
  onConsole?: boolean;
  /** The reply is a document of the user's, so nothing in it is a word of Nacos's. */
  isDocument?: boolean;
}

/** Nacos may say so in the body alone. */
function isDenied({ status, json }: Reply, { isDocument }: Pick<Call, 'isDocument'> = {}): boolean {
  const code = isDocument ? undefined : json.code;
  return [401, 403].includes(status) || code === 403 || code === accessDenied;
}

function encode(params: Call['params'] = {}): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

/** The calls of one piece of work to one Nacos: finds a server that answers, and keeps itself logged in. */
export class NacosLink {
  /** Off for heartbeats and polls, which would bury the rest of the traffic. */
  isRecorded = true;
  private readonly limit = pLimit(requestsAtOnce);
  private identifying: Promise<Server> | undefined;
  private loggingIn: Promise<string> | undefined;

  constructor(
    private readonly context: Pick<Context, 'net' | 'now'>,
    readonly settings: ConnectionSettings,
    private readonly login?: Login,
    readonly signal?: AbortSignal,
    private readonly memory: LinkMemory = {},
  ) {}

  async server(): Promise<Server> {
    if (this.memory.server) return this.memory.server;
    this.identifying ??= this.overAddresses((origin) => this.identify(origin));
    this.memory.server = await this.identifying;
    return this.memory.server;
  }

  identify(origin: string): Promise<Server> {
    const get = (url: string) =>
      this.exchange({ method: 'GET', url, kind: 'guess' }, 'Nacos: read the version');
    return identify(get, origin, this.settings.contextPath);
  }

  /** Throws a `NacosFailure` unless Nacos did as it was asked. */
  async call(call: Call): Promise<Reply> {
    await this.server();
    const token = await this.token();
    let reply = await this.send(call, token);
    // A restarted server forgets its tokens. From 3.1 the reply says when the token is not the trouble.
    if (isDenied(reply, call) && token && !reply.text.includes('Code: 403')) {
      if (this.memory.token?.value === token) this.memory.token = undefined;
      reply = await this.send(call, await this.token());
    }
    if (isDenied(reply, call)) throw this.denial(call.action, reply);
    if (call.isDocument && reply.status === 200) return reply;
    checkReply(reply, call.action);
    // Such as a proxy's own page, or an error as plain text.
    const isUnreadable = (call.method ?? 'GET') === 'GET' && !/^\s*\{/.test(reply.text);
    if (isUnreadable) throw failureOf(reply, call.action);
    return reply;
  }

  /** The `data` of a v3 reply. */
  async data(call: Call): Promise<unknown> {
    return (await this.call(call)).json.data;
  }

  private denial(action: string, { exchangeId }: Reply): NacosFailure {
    if (!this.login) {
      const hint = 'Give the connection a user name and a password.';
      return new NacosFailure('login-needed', {
        message: `Nacos wants a login to ${action}.`,
        hint,
        cliHint: 'Give --username NAME, with the password in NACOS_PASSWORD.',
        exchangeId,
      });
    }
    return new NacosFailure('no-permission', {
      message: `The user ${this.login.username} has no permission to ${action}.`,
      hint: "Check the namespace's id, or ask an admin to give the user's role that permission.",
      exchangeId,
    });
  }

  private async token(): Promise<string | undefined> {
    const { login, memory } = this;
    if (!login) return undefined;
    if (memory.token && memory.token.renewAt > this.context.now()) return memory.token.value;
    // A failed login stays, so that a scan does not try a wrong password a thousand times.
    this.loggingIn ??= this.logIn(login).then((token) => {
      this.loggingIn = undefined;
      return token;
    });
    return this.loggingIn;
  }

  /** It carries no token: with one, Nacos answers for that token's user whatever name it is sent. */
  private async logIn(login: Login): Promise<string> {
    const path = (await this.server()).hasV3 ? '/v3/auth/user/login' : '/v1/auth/login';
    const call: Call = { action: 'log in', method: 'POST', path, params: { ...login } };
    const reply = await this.send(call, undefined, { confidential: true, kind: 'guess' });
    const { json, status, exchangeId } = reply;
    const value = asString(json.accessToken);
    if (value) {
      const lifeMs = (Number(json.tokenTtl) || 0) * 1000;
      this.memory.token = { value, renewAt: this.context.now() + lifeMs * tokenLifeUsed };
      return value;
    }
    // Some builds answer a wrong password with 500. The body is never quoted, as it may repeat the password.
    if (!isDenied(reply) && status !== 500)
      fail('registry', `Nacos answered the login with HTTP ${status} and no token.`);
    throw new NacosFailure('wrong-password', {
      message: `Nacos refused the login of ${login.username}.`,
      hint: 'Check the user name and the password.',
      exchangeId,
    });
  }

  private send(call: Call, token: string | undefined, extra: Partial<NetRequest> = {}): Promise<Reply> {
    const { method = 'GET', path, params, headers = {} } = call;
    const { contextPath, consoleAddress } = this.settings;
    const isForm = method === 'POST' || method === 'PUT';
    const encoded = encode(params);
    const sendTo = (base: string, isLast: boolean) => {
      const readKind = isLast ? 'read' : 'guess';
      return this.exchange(
        {
          method,
          url: base + path + (isForm || !encoded ? '' : `?${encoded}`),
          headers: Object.entries(
            isForm ? { 'Content-Type': 'application/x-www-form-urlencoded', ...headers } : headers,
          ),
          body: isForm ? Buffer.from(encoded) : undefined,
          credentials: token
            ? { origin: new URL(base).origin, headers: [['Authorization', `Bearer ${token}`]] }
            : undefined,
          secrets: [token, this.login?.password].filter((secret) => secret !== undefined),
          kind: method === 'GET' ? readKind : 'write',
          ...extra,
        },
        `Nacos: ${call.action}`,
      );
    };
    if (call.onConsole)
      return sendTo(consoleAddress ?? fail('invalid-input', 'The connection has no console address.'), true);

    const mayRepeat = method === 'GET' || extra.kind === 'guess';
    return this.overAddresses(async (origin, isLast) => {
      const reply = await sendTo(origin + contextPath, isLast);
      return proxyFaults.includes(reply.status) ? checkReply(reply, call.action) : reply;
    }, mayRepeat);
  }

  /** Begins with the address that answered last. A write moves on only if it never left. */
  private async overAddresses<Result>(
    work: (origin: string, isLast: boolean) => Promise<Result>,
    mayRepeat = true,
  ): Promise<Result> {
    const { addresses } = this.settings;
    const start = Math.max(addresses.indexOf(this.memory.address ?? ''), 0);
    const inTurn = [...addresses.slice(start), ...addresses.slice(0, start)];
    const failures: unknown[] = [];
    for (const origin of inTurn) {
      try {
        const result = await work(origin, origin === inTurn.at(-1));
        this.memory.address = origin;
        return result;
      } catch (error) {
        const neverLeft = error instanceof NetFailure && !error.sent;
        if (this.signal?.aborted || !(mayRepeat || neverLeft)) throw error;
        failures.push(error);
      }
    }
    // Whatever comes back may be another version.
    this.memory.server = undefined;
    throw failures.find((failure) => failure instanceof NacosFailure) ?? failures[0];
  }

  private async exchange(
    request: Pick<NetRequest, 'method' | 'url' | 'kind'> & Partial<NetRequest>,
    label: string,
  ): Promise<Reply> {
    const { status, body, exchangeId } = await this.limit(() =>
      this.context.net.read({
        purpose: { label },
        headers: [],
        network: { skipTlsVerification: this.settings.skipTlsVerification },
        timeout: { ms: timeoutMs, of: 'silence' },
        signal: this.signal,
        unrecorded: !this.isRecorded,
        ...request,
      }),
    );
    const text = body.toString();
    return { status, text, json: parseObject(text) ?? {}, exchangeId };
  }
}
