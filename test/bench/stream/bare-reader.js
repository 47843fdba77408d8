// node bare-reader.js URL: the least that a Node program can do with a JSON-RPC or REST stream.
// It splits, parses, and prints once a read.
import { request } from 'node:http';

request(process.argv[2], { method: 'POST' }, (response) => {
  let rest = '';
  response.setEncoding('utf8').on('data', (data) => {
    const events = (rest + data).split('\n\n');
    rest = events.pop();
    let text = '';
    for (const event of events) {
      const payload = JSON.parse(event.slice('data: '.length));
      text += (payload.result ?? payload).artifactUpdate?.artifact.parts[0].text ?? '';
    }
    process.stdout.write(text);
  });
  response.on('end', () => process.stdout.write('\n'));
}).end('{"jsonrpc":"2.0","id":1,"method":"SendStreamingMessage"}');
