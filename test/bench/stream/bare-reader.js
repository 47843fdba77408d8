// The least that a Node program can do with the stream: split, parse, and print once a read.
import { request } from 'node:http';

request(`${process.argv[2]}/rpc`, { method: 'POST' }, (response) => {
  let rest = '';
  response.setEncoding('utf8').on('data', (data) => {
    const events = (rest + data).split('\n\n');
    rest = events.pop();
    let text = '';
    for (const event of events) {
      text += JSON.parse(event.slice('data: '.length)).result.artifactUpdate?.artifact.parts[0].text ?? '';
    }
    process.stdout.write(text);
  });
  response.on('end', () => process.stdout.write('\n'));
}).end('{"jsonrpc":"2.0","id":1,"method":"SendStreamingMessage"}');
