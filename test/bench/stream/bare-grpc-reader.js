// node bare-grpc-reader.js URL: the least that a Node program can do with a gRPC stream. With no gRPC
// library, it splits, decodes each chunk's every field, and prints once a read.
import { connect } from 'node:http2';
import { BinaryReader } from '@bufbuild/protobuf/wire';

const string = (reader) => reader.string();
const bool = (reader) => reader.bool();
const nested = (fields) => (reader) => decode(reader, reader.uint32() + reader.pos, fields);

/** By field number, from a2a.proto. */
const part = { 1: ['text', string] };
const artifact = { 1: ['artifactId', string], 4: ['part', nested(part)] };
const update = {
  1: ['taskId', string],
  2: ['contextId', string],
  3: ['artifact', nested(artifact)],
  4: ['append', bool],
  5: ['lastChunk', bool],
};
const streamResponse = { 4: ['artifactUpdate', nested(update)] };

function decode(reader, end, fields) {
  const message = {};
  while (reader.pos < end) {
    const [number, wireType] = reader.tag();
    const field = fields[number];
    if (field) message[field[0]] = field[1](reader);
    else reader.skip(wireType);
  }
  return message;
}

const path = '/lf.a2a.v1.A2AService/SendStreamingMessage';
const session = connect(process.argv[2]);
const call = session.request({ ':method': 'POST', ':path': path, 'content-type': 'application/grpc' });

let rest = Buffer.alloc(0);
call.on('data', (data) => {
  const bytes = Buffer.concat([rest, data]);
  let text = '';
  let at = 0;
  while (at + 5 <= bytes.length) {
    const end = at + 5 + bytes.readUInt32BE(at + 1);
    if (end > bytes.length) break;
    const reader = new BinaryReader(bytes.subarray(at + 5, end));
    text += decode(reader, reader.len, streamResponse).artifactUpdate?.artifact.part.text ?? '';
    at = end;
  }
  rest = bytes.subarray(at);
  process.stdout.write(text);
});
call.on('end', () => {
  process.stdout.write('\n');
  session.close();
});
call.end(Buffer.alloc(5));
