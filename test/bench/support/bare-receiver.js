// The least that follows a task by push: it parses each delivery and prints its text. It checks and stores nothing.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { json } from 'node:stream/consumers';

const server = createServer(async (delivery, response) => {
  const { artifactUpdate } = await json(delivery);
  process.stdout.write(artifactUpdate?.artifact.parts[0].text ?? '\n');
  response.end(() => artifactUpdate || process.exit());
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const taskPushNotificationConfig = { url: `http://127.0.0.1:${server.address().port}` };
const call = { method: 'SendMessage', params: { configuration: { taskPushNotificationConfig } } };
request(process.argv[2], { method: 'POST' }).end(JSON.stringify(call));
