import { legacyGrpcService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import { A2AError } from '@a2a-js/sdk/errors';
import { buildGrpcErrorMetadata, grpcStatusFor } from '@a2a-js/sdk/errors/grpc';
import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { A2AService, grpcService, UserBuilder } from '@a2a-js/sdk/server/grpc';
import {
  Metadata,
  Server,
  type ServerWritableStream,
  type StatusObject,
  type sendUnaryData,
  status,
  type UntypedServiceImplementation,
} from '@grpc/grpc-js';
import { service as v1Messages } from '#main/a2a/bindings/grpc-v1';
import { service as v03Messages } from '#main/a2a/bindings/grpc-v03';
import type { HeaderList } from '#shared/api/traffic';
import { headerValue } from '#shared/headers';
import { asObject, asString } from '#shared/json';
import { limits } from '#shared/limits';
import { correctedLegacyService } from './corrections/legacy-proto';
import { admit, checkTenant, cutting, StatusRefusal } from './gate';
import type { Call, Stage } from './stage';
import { chooseVersion, versionHeader, wireVersion } from './versions';

/** A unary call has no `write`, and comes with a callback. */
type GrpcCall = ServerWritableStream<unknown, unknown>;
type Method = (call: GrpcCall, callback?: sendUnaryData<unknown>) => void;
type Wire = ReturnType<typeof wireVersion>;
type Failure = Partial<StatusObject>;

const statusCodes: Record<number, status> = {
  400: status.INVALID_ARGUMENT,
  401: status.UNAUTHENTICATED,
  403: status.PERMISSION_DENIED,
  404: status.UNIMPLEMENTED,
  429: status.RESOURCE_EXHAUSTED,
  502: status.UNAVAILABLE,
  503: status.UNAVAILABLE,
  504: status.DEADLINE_EXCEEDED,
};

function toFailure(error: Error): Failure {
  const details = error.message;
  if (error instanceof StatusRefusal) return { code: statusCodes[error.status] ?? status.INTERNAL, details };
  if (!(error instanceof A2AError)) return { code: status.INTERNAL, details };
  const mapped: number = grpcStatusFor(error);
  const code = mapped === status.UNKNOWN ? status.INTERNAL : mapped;
  return { code, details, metadata: buildGrpcErrorMetadata(Metadata, error) };
}

function readCall(stage: Stage, wire: Wire, grpcCall: GrpcCall): Call {
  const path = grpcCall.getPath();
  const method = path.slice(path.lastIndexOf('/') + 1);
  const headers: HeaderList = Object.entries(grpcCall.metadata.getMap()).map(([name, value]) => [
    name,
    typeof value === 'string' ? value : value.toString('base64'),
  ]);
  const requestedVersion = headerValue(headers, versionHeader);
  const all = stage.card.served.filter(({ binding }) => binding === 'grpc');
  const served = all.filter(({ version }) => wireVersion(version) === wire);
  // The name of the service says which version is meant, but 1.0 must still be one that is served.
  const chosen = chooseVersion(
    all.map(({ version }) => version),
    requestedVersion,
  );
  const params = asObject(
    (wire === '1.0' ? v1Messages : v03Messages).toJson(method, 'request', grpcCall.request),
  );
  return {
    verb: 'GRPC',
    path,
    query: new URLSearchParams(),
    headers,
    text: () => JSON.stringify(params),
    served,
    binding: served.length > 0 ? 'grpc' : undefined,
    requestedVersion,
    version: chosen && served[0]?.version,
    method,
    params,
    tenant: asString(params?.tenant),
  };
}

/** Puts the log, the faults and the card's demands in front of one of the SDK's methods. */
function guarded(stage: Stage, wire: Wire, method: Method): Method {
  return async (grpcCall, callback) => {
    const gone = new AbortController();
    let finish: ((status: string, refusal?: string) => void) | undefined;
    const note = (failure?: Failure | null) => finish?.(status[failure?.code ?? status.OK], failure?.details);
    const answer: sendUnaryData<unknown> | undefined =
      callback &&
      ((failure, ...rest) => {
        note(failure);
        callback(failure, ...rest);
      });
    const refuse = (failure: Failure) => (answer ? answer(failure) : grpcCall.emit('error', failure));
    grpcCall.on('error', note).on('finish', note);
    grpcCall.on('cancelled', () => {
      gone.abort();
      note({ code: status.CANCELLED });
    });

    try {
      const call = readCall(stage, wire, grpcCall);
      finish = stage.log?.begin(stage, call);
      if (!call.binding) throw new StatusRefusal(404, `The card declares no gRPC ${wire} interface.`);
      await admit(stage, call, gone.signal);
      checkTenant(call);
    } catch (error) {
      refuse(toFailure(error as Error));
      return;
    }
    const { cutAfter } = stage.behaviour.faults ?? {};
    if (cutAfter && !callback) {
      const write = grpcCall.write.bind(grpcCall);
      const cut = () => refuse({ code: status.UNAVAILABLE, details: 'The mock is set to cut its streams.' });
      grpcCall.write = cutting(cutAfter, (event) => write(event), cut);
    }
    grpcCall.metadata.set(versionHeader, wire);
    method(grpcCall, answer);
  };
}

export function grpcServer(stage: Stage, requestHandler: A2ARequestHandler): Server {
  const server = new Server({ 'grpc.max_receive_message_length': limits.frameBytes });
  const sdk = { requestHandler, userBuilder: UserBuilder.noAuthentication };
  const guardAll = (wire: Wire, methods: UntypedServiceImplementation) =>
    Object.fromEntries(
      Object.entries(methods).map(([name, method]) => [name, guarded(stage, wire, method as Method)]),
    );
  server.addService(A2AService, guardAll('1.0', grpcService(sdk)));
  server.addService(correctedLegacyService, guardAll('0.3', legacyGrpcService(sdk)));
  return server;
}
