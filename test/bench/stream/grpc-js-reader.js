// node grpc-js-reader.js URL: the same as the bare gRPC reader, but as people write it, on grpc-js.
import { A2AService } from '@a2a-js/sdk/server/grpc';
import { Client, credentials } from '@grpc/grpc-js';

const { path, responseDeserialize } = A2AService.sendStreamingMessage;
const options = { 'grpc.enable_http_proxy': 0 };
const client = new Client(new URL(process.argv[2]).host, credentials.createInsecure(), options);
const call = client.makeServerStreamRequest(path, (bytes) => bytes, responseDeserialize, Buffer.alloc(0));

let text = '';
call.on('data', ({ payload }) => {
  text += payload.value.artifact?.parts[0].content.value ?? '';
});
call.on('end', () => {
  process.stdout.write(`${text}\n`);
  client.close();
});
