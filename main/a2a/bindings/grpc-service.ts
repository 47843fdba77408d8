import type { JsonObject } from '#shared/json';

/** One method of the SDK's service definitions, with its message types erased. */
interface SdkMethod {
  path: string;
  requestSerialize(message: never): Buffer;
  requestDeserialize(bytes: Buffer): unknown;
  responseDeserialize(bytes: Buffer): unknown;
}

/** One version's gRPC service, which translates between protobuf and ProtoJSON. */
export interface GrpcService {
  methods: SdkMethod[];
  /** The field numbers of `artifact_update`, `artifact`, `parts` and `text`. */
  chunkTextPath: number[];
  /** ProtoJSON params as the message object that the SDK serialises. */
  fromJson(method: string, params: JsonObject): unknown;
  toJson(method: string, direction: 'request' | 'response', message: unknown): unknown;
}
