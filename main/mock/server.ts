import { createServer } from 'node:http';
import { AgentCard } from '@a2a-js/sdk';
import { ServerCredentials } from '@grpc/grpc-js';
import { isLoopbackHost, isUnspecifiedHost } from '#shared/url';
import { type MockCard, withInterfaces } from './card';
import type { MockExecutor } from './executor';
import { grpcServer } from './grpc';
import { MockRequestHandler } from './handler';
import { httpApp } from './http';
import { type ListenOptions, listen } from './listen';

export interface RunningAgent {
  /** The origin. The card is at `/.well-known/agent-card.json`. */
  url: string;
  close(): Promise<void>;
}

/** Serves a card and an executor with the official SDK, on 1.0 and 0.3 and on all three bindings. */
export async function serveAgent(
  card: MockCard,
  executor: MockExecutor,
  options: ListenOptions,
): Promise<RunningAgent> {
  // The SDK reads only bindings and versions from these interfaces. Callers get theirs from cardRoute.
  const handler = new MockRequestHandler(AgentCard.fromJSON(withInterfaces(card, 'localhost')), executor);
  const http = createServer();
  const grpc = grpcServer(handler);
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
  http.on('request', httpApp(card, handler, { loopbackOnly: isLoopbackHost(listener.hostname) }));

  const hostname = isUnspecifiedHost(listener.hostname) ? '127.0.0.1' : listener.hostname;
  return {
    url: `http://${hostname}:${listener.port}`,
    async close() {
      const closed = listener.close();
      stopServing();
      await closed;
    },
  };
}
