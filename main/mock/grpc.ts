import { LegacyA2AService, legacyGrpcService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { A2AService, grpcService, UserBuilder } from '@a2a-js/sdk/server/grpc';
import { Server } from '@grpc/grpc-js';
import { limits } from '#shared/limits';

export function grpcServer(requestHandler: A2ARequestHandler): Server {
  const server = new Server({ 'grpc.max_receive_message_length': limits.frameBytes });
  const options = { requestHandler, userBuilder: UserBuilder.noAuthentication };
  server.addService(A2AService, grpcService(options));
  server.addService(LegacyA2AService, legacyGrpcService(options));
  return server;
}
