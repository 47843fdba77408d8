// An agent on the official JS SDK with none of the demo agent's corrections, with 1.0 on three bindings.
// "book" asks for input, "work" runs until it is cancelled, and anything else is echoed.
import { once } from 'node:events';
import { promisify } from 'node:util';
import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import { A2AService, grpcService } from '@a2a-js/sdk/server/grpc';
import { Server, ServerCredentials } from '@grpc/grpc-js';
import express from 'express';

const unfinished = new Map();
const statusOf = (state) => ({ state: `TASK_STATE_${state}`, timestamp: new Date().toISOString() });

function enter(bus, ids, state) {
  bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ ...ids, status: statusOf(state) })));
}

const executor = {
  async execute({ taskId, contextId, task, userMessage }, bus) {
    const ids = { taskId, contextId };
    const text = userMessage.parts
      .map(({ content }) => (content?.$case === 'text' ? content.value : ''))
      .join('');
    const fresh = Task.fromJSON({ id: taskId, contextId, status: statusOf('SUBMITTED') });
    bus.publish(AgentEvent.task(task ?? { ...fresh, history: [userMessage] }));
    enter(bus, ids, 'WORKING');
    if (!task && text.startsWith('book')) return enter(bus, ids, 'INPUT_REQUIRED');
    if (!task && text.startsWith('work')) return new Promise((stop) => unfinished.set(taskId, { ids, stop }));
    const artifact = { artifactId: 'echo', parts: [{ text: `You said: ${text}` }] };
    bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ ...ids, artifact })));
    enter(bus, ids, 'COMPLETED');
  },
  async cancelTask(taskId, bus) {
    const { ids = { taskId }, stop } = unfinished.get(taskId) ?? {};
    enter(bus, ids, 'CANCELED');
    stop?.();
  },
};

const app = express();
const web = app.listen(0, '127.0.0.1');
await once(web, 'listening');
const origin = `http://127.0.0.1:${web.address().port}`;
const grpc = new Server();
const grpcPort = await promisify(grpc.bindAsync.bind(grpc))(
  '127.0.0.1:0',
  ServerCredentials.createInsecure(),
);

const addresses = {
  JSONRPC: `${origin}/jsonrpc`,
  'HTTP+JSON': `${origin}/rest`,
  GRPC: `127.0.0.1:${grpcPort}`,
};
const card = AgentCard.fromJSON({
  name: 'JS agent',
  description: 'Echoes, asks for input, or works until it is cancelled.',
  version: '1.0.0',
  supportedInterfaces: Object.entries(addresses).map(([protocolBinding, url]) => ({
    url,
    protocolBinding,
    protocolVersion: '1.0',
  })),
  capabilities: { streaming: true, pushNotifications: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'echo', name: 'Echo', description: 'Repeats the message.', tags: ['echo'] }],
});
const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
const options = { requestHandler, userBuilder: UserBuilder.noAuthentication };
app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
app.use('/jsonrpc', jsonRpcHandler(options));
app.use('/rest', restHandler(options));
grpc.addService(A2AService, grpcService(options));

// It serves until standard input closes, so that it never outlives a killed test run.
console.log(origin);
process.stdin.on('end', () => process.exit()).resume();
