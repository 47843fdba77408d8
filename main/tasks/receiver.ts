import { randomBytes } from 'node:crypto';
import { createServer, type Server } from 'node:http';
import type { AgentTarget } from '#main/agents/targets';
import type { PushChannel } from '#main/chat/push';
import { listenOn, stopListening } from '#main/listening';
import type { Services } from '#main/services';
import type { ReceiverStatus } from '#shared/api/tasks';
import { fail } from '#shared/problem';
import { isUnspecifiedHost, parseAddress, parseUrl } from '#shared/url';
import { Inbox } from './inbox';

export interface ReceiverOptions {
  /** `host:port`, a host or a port. A free port on loopback by default. */
  address?: string;
  /** Where agents reach it, when that is a tunnel, a proxy or another name. */
  publicUrl?: string;
}

function readAddress(typed = ''): { hostname: string; port: number } {
  const text = typed.trim().replace(/^http:\/\//i, '');
  // A scheme with no default port, so that a typed 80 is kept.
  const url = parseUrl(`tcp://${/^:?\d*$/.test(text) ? `127.0.0.1:${text.replace(':', '')}` : text}`);
  if (!url?.hostname)
    fail('invalid-input', `"${typed}" is not an address to listen on.`, 'Write it as host:port.');
  return { hostname: url.hostname, port: Number(url.port) };
}

function readPublicUrl(typed = ''): string | undefined {
  if (typed.trim() === '') return undefined;
  const url = parseAddress(typed);
  if (!url || url.search || url.username) {
    fail('invalid-input', 'The public URL must be an http or https address, with no query or user name.');
  }
  return url.origin + url.pathname.replace(/\/$/, '');
}

/** The webhook that agents post to. It is off until it is needed. */
export class PushReceiver {
  private readonly inbox: Inbox;
  private listening: { server: Server; status: ReceiverStatus } | undefined;
  private starting: Promise<ReceiverStatus> | undefined;

  constructor(private readonly services: Services) {
    this.inbox = new Inbox(services.context);
  }

  get status(): ReceiverStatus | undefined {
    return this.listening?.status;
  }

  async start(options: ReceiverOptions = {}): Promise<ReceiverStatus> {
    if (this.starting) fail('invalid-input', 'The receiver is running already.', 'Stop it first.');
    this.starting = this.listen(options);
    try {
      return await this.starting;
    } catch (error) {
      this.starting = undefined;
      throw error;
    }
  }

  /** A new address and token, for one task. Starts the receiver on loopback if it is off. */
  async channel(): Promise<PushChannel> {
    const config = await this.newConfig();
    return { config, open: (follower, take) => this.inbox.expect(config.id, config.token, follower, take) };
  }

  /** The same for a probe, which is told of each call to that address. */
  async watch(target: AgentTarget, onCall: (exchangeId: number) => void) {
    const config = await this.newConfig();
    this.inbox.watch(config.id, config.token, target, onCall);
    return config;
  }

  async stop(): Promise<void> {
    await this.services.chat.end('left', ({ following }) => following === 'push');
    await this.close();
    this.services.context.changed('push');
  }

  async close(): Promise<void> {
    await this.starting?.catch(() => {});
    const server = this.listening?.server;
    this.listening = undefined;
    this.starting = undefined;
    this.inbox.clear();
    if (server) await stopListening(server);
  }

  private async newConfig() {
    const { url } = await (this.starting ?? this.start());
    const id = `loupe-${randomBytes(6).toString('hex')}`;
    const token = randomBytes(24).toString('base64url');
    // 1.0 defines a carrier only for the credentials, and earlier agents send only the token.
    return { id, url: `${url}/push/${id}`, token, authentication: { scheme: 'Bearer', credentials: token } };
  }

  private async listen(options: ReceiverOptions): Promise<ReceiverStatus> {
    const { hostname, port } = readAddress(options.address);
    const publicUrl = readPublicUrl(options.publicUrl);
    if (isUnspecifiedHost(hostname) && !publicUrl) {
      fail(
        'invalid-input',
        `No agent can call ${hostname}.`,
        'Also give the public URL at which agents reach this machine.',
      );
    }
    const server = createServer((request, response) => void this.inbox.receive(request, response));
    const bound = await listenOn(server, hostname, port).catch(({ code }: NodeJS.ErrnoException) =>
      fail(
        'invalid-input',
        `Cannot listen on ${hostname}:${port}: ${code === 'EADDRINUSE' ? 'the port is in use' : code}.`,
        'Give a free port and an address of this machine.',
      ),
    );
    const address = `${bound.hostname}:${bound.port}`;
    this.listening = { server, status: { address, url: publicUrl ?? `http://${address}` } };
    this.services.context.changed('push');
    return this.listening.status;
  }
}
