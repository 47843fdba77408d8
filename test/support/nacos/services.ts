import { legacyCardFor, sendJson, startServer } from '../agents';

/** The kinds of server that register in Nacos. `closeServers` closes them. */

const springNotFound = (path) => ({ status: 404, error: 'Not Found', path });

/** A 0.3 agent that answers with its port. `wait` keeps the message open until `release`. */
export async function startReplica({ card = {}, path = '/rpc', health = undefined, delayMs = 0 } = {}) {
  const waiting = [];
  const server = await startServer(async ({ method, path: asked, json }, response, origin) => {
    if (delayMs) await new Promise((resolve) => setTimeout(resolve, delayMs));
    if (asked === '/.well-known/agent-card.json' && card) return sendJson(response, cardAt(origin));
    if (asked === health?.path) return sendJson(response, { status: health.says }, health.status);
    if (method !== 'POST' || asked !== path) return sendJson(response, springNotFound(asked), 404);
    const reply = (content) => sendJson(response, { jsonrpc: '2.0', id: json.id, ...content });
    if (json.method === 'tasks/get') return reply({ error: { code: -32001, message: 'Task not found' } });
    if (json.method !== 'message/send')
      return reply({ error: { code: -32601, message: 'Method not found' } });
    const { parts, contextId = crypto.randomUUID() } = json.params.message;
    if (parts[0].text === 'wait') await new Promise((resolve) => waiting.push(resolve));
    const answer = [{ kind: 'text', text: `Answered by ${server.port}` }];
    reply({ result: { kind: 'message', messageId: 'm', role: 'agent', contextId, parts: answer } });
  });
  const cardAt = (origin) =>
    legacyCardFor(origin + path, { name: 'Orders 2', capabilities: { streaming: false }, ...card });
  return {
    ...server,
    card: cardAt(server.url),
    answer: `Answered by ${server.port}`,
    release: () => waiting.splice(0).map((resolve) => resolve()),
  };
}

export const gatewayMetadata = () => ({
  a2a_endpoint: '/a2a/rpc',
  a2a_protocol_version: '0.2.0',
  capabilities: 'inventory, forecast',
  agent_unique_id: crypto.randomUUID(),
});

/** A hand-written controller for these agents. A task is WORKING at the first poll, and ends at the second. */
export function startGateway(agentIds, { path = '/a2a/rpc' } = {}) {
  const tasks = new Map();
  return startServer(({ method, path: asked, json }, response) => {
    if (method !== 'POST' || asked !== path) return sendJson(response, springNotFound(asked), 404);
    const { id, params } = json;
    const result = (value) => sendJson(response, { jsonrpc: '2.0', id, result: value });
    const error = (status, code, message) =>
      sendJson(response, { jsonrpc: '2.0', id, error: { code, message } }, status);
    if (json.method === 'tasks/send') {
      if (!agentIds.includes(params.targetAgentId)) return error(404, -32001, 'Target agent not found');
      const taskId = crypto.randomUUID();
      tasks.set(taskId, { ...params, polls: 0 });
      return result({ taskId, status: 'CREATED' });
    }
    if (json.method !== 'tasks/get') return error(400, -32601, 'Method not found');
    const task = tasks.get(params.taskId);
    if (!task) return error(400, -32600, 'No such task');
    if (task.polls++ === 0) return result({ taskId: params.taskId, status: 'WORKING' });
    const status = task.input === 'fail' ? 'FAILED' : 'COMPLETED';
    result({
      taskId: params.taskId,
      status,
      result: `${task.targetAgentId} got ${JSON.stringify(task.input)}`,
    });
  });
}
