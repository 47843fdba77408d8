import { legacyGrpcService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import {
  type A2ARequestHandler,
  defaultServerCallContextBuilder,
  type ServerCallContextBuilder,
} from '@a2a-js/sdk/server';
import { A2AService, grpcService, UserBuilder } from '@a2a-js/sdk/server/grpc';
import { Server } from '@grpc/grpc-js';
import { limits } from '#shared/limits';
import { correctedLegacyService } from './corrections/legacy-proto';
import { negotiatedVersion } from './corrections/version';

const contextBuilder: ServerCallContextBuilder = (call) =>
  defaultServerCallContextBuilder({ ...call, requestedVersion: negotiatedVersion(call.requestedVersion) });

export function grpcServer(requestHandler: A2ARequestHandler): Server {
  const server = new Server({ 'grpc.max_receive_message_length': limits.frameBytes });
  const sdk = { requestHandler, contextBuilder, userBuilder: UserBuilder.noAuthentication };
  server.addService(A2AService, grpcService(sdk));
  server.addService(correctedLegacyService, legacyGrpcService(sdk));
  return server;
}
