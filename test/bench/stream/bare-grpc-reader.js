// node bare-grpc-reader.js URL: the least that a Node program can do with a gRPC stream. With no gRPC
// library, it splits, decodes with the official SDK's generated code, and prints once a read.
import { connect } from 'node:http2';
import { A2AService } from '@a2a-js/sdk/server/grpc';

const { path, responseDeserialize } = A2AService.sendStreamingMessage;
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
    const { payload } = responseDeserialize(bytes.subarray(at + 5, end));
    text += payload.value.artifact?.parts[0].content.value ?? '';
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
