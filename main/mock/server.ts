import { createServer } from 'node:http';
import { ServerCredentials } from '@grpc/grpc-js';
import { isLoopbackHost, isUnspecifiedHost } from '#shared/url';
import { MockCard } from './card';
import { grpcServer } from './grpc';
import { MockRequestHandler } from './handler';
import { httpApp } from './http';
import { type ListenOptions, listen } from './listen';
import type { RequestLog } from './requests/log';
import type { Behaviour, Stage } from './stage';

export interface ServeOptions extends ListenOptions {
  log?: RequestLog;
}

export interface RunningAgent {
  /** The origin. The card is at `/.well-known/agent-card.json`. */
  url: string;
  /** Whether other machines may reach it. */
  isExposed: boolean;
  stage: Readonly<Stage>;
  /** Holds from the next request on. Tasks and open streams stay. */
  behave(behaviour: Behaviour): void;
  close(): Promise<void>;
}

/** Serves the interfaces that a card declares, all on one port, through the official SDK's transports. */
export async function serveAgent(behaviour: Behaviour, options: ServeOptions = {}): Promise<RunningAgent> {
  const stage: Stage = { behaviour, card: new MockCard(behaviour.card), host: '', log: options.log };
  const handler = new MockRequestHandler(stage);
  const http = createServer();
  const grpc = grpcServer(stage, handler);
  const grpcConnections = grpc.createConnectionInjector(ServerCredentials.createInsecure());
  const stopServing = () => {
    handler.close();
    grpcConnections.destroy();
    grpc.forceShutdown();
  };
  const listener = await listen(options, {
    http1: (socket) => http.emit('connection', socket),
    http2: (socket) => grpcConnections.injectConnection(socket),
  }).catch((error) => {
    stopServing();
    throw error;
  });
  const isExposed = !isLoopbackHost(listener.hostname);
  http.on('request', httpApp(stage, handler, !isExposed));

  stage.host = `${isUnspecifiedHost(listener.hostname) ? '127.0.0.1' : listener.hostname}:${listener.port}`;
  return {
    url: `http://${stage.host}`,
    isExposed,
    stage,
    behave(next) {
      if (next.card !== stage.behaviour.card) stage.card = new MockCard(next.card);
      stage.behaviour = next;
    },
    async close() {
      const closed = listener.close();
      stopServing();
      await closed;
    },
  };
}
