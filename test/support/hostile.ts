import { cardFor, sendJson, startAgent } from './agents';

/** Shows that the text got as far as the place where it must do nothing. */
export const marker = 'MARKER';

export const hostileText = [
  `=1+1+cmd|' /C calc'!A0 ${marker}`,
  '"><img src=x onerror=window.pwned=1></title><script>window.pwned=1</script>]]>',
  '[link](javascript:window.pwned=1)',
  '\x1b[2J\x1b]0;title\x07\x9b31m\b\r\u202e',
  "'; echo $((6*7))PWNED `echo $((6*7))PWNED`",
  '\0 \ud800 \uffff',
].join(' ');

/** What could move a terminal's cursor, set its colours or reorder a line. */
export const terminalEscape = /[^\P{Cc}\t\n]|[\u202a-\u202e]/u;

/** Every free string of a card. Its addresses stay on the agent's own server. */
function hostileCard(origin, text = hostileText) {
  const address = `${origin}/${text}`;
  const modes = ['text/plain', text];
  const flow = { tokenUrl: `${origin}/token`, scopes: { [text]: text } };
  return cardFor(`${origin}/rpc`, {
    name: text,
    description: text,
    version: text,
    [text]: text,
    provider: { organization: text, url: 'javascript:window.pwned=1' },
    documentationUrl: address,
    iconUrl: `${origin}/unasked`,
    supportedInterfaces: [
      { url: `${origin}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' },
      { url: `${origin}/broken`, protocolBinding: 'HTTP+JSON', protocolVersion: '1.0' },
      { url: address, protocolBinding: text, protocolVersion: text, tenant: text },
    ],
    capabilities: {
      streaming: true,
      pushNotifications: true,
      extendedAgentCard: true,
      extensions: [{ uri: text, description: text, params: { [text]: text } }],
    },
    defaultInputModes: modes,
    defaultOutputModes: modes,
    securitySchemes: {
      [text]: { apiKeySecurityScheme: { name: text, location: text, description: text } },
      oauth: { oauth2SecurityScheme: { description: text, flows: { clientCredentials: flow } } },
    },
    skills: [{ id: text, name: text, description: text, tags: [text], examples: [text], inputModes: modes }],
    signatures: [{ protected: text, signature: text }],
  });
}

/** Every free string of a reply, and for the message "refuse", of an error. To "hang" it never finishes. */
export function startHostileAgent(text = hostileText) {
  const metadata = { [text]: text };
  return startAgent(
    ({ json, headers, path }, reply) => {
      if (path === '/token') return sendJson(reply.response, { error: text, error_description: text }, 400);
      if (path !== '/rpc') return sendJson(reply.response, { error: { code: 500, message: text } }, 500);
      const ids = { taskId: json?.params?.id ?? text, contextId: text };
      const parts = [
        { text: `${text}\n\n![image](http://${headers.host}/unasked)`, metadata },
        { data: metadata, mediaType: text },
        { url: text, filename: text, mediaType: text },
        { raw: btoa('<script>window.pwned=1</script>'), filename: `../${text}`, mediaType: 'text/html' },
      ];
      const message = { messageId: text, role: 'ROLE_AGENT', parts, metadata, extensions: [text] };
      const artifact = { artifactId: text, name: text, description: text, parts, metadata };
      const status = (state) => ({ state, message, timestamp: text });
      const task = {
        id: ids.taskId,
        contextId: text,
        status: status('TASK_STATE_COMPLETED'),
        artifacts: [artifact],
        metadata,
      };
      const config = { id: text, taskId: text, url: text, token: 't', authentication: { scheme: text } };
      const results = {
        SendMessage: { task },
        GetTask: task,
        CancelTask: task,
        ListTasks: { tasks: [task], nextPageToken: text },
        CreateTaskPushNotificationConfig: config,
        GetTaskPushNotificationConfig: config,
        GetExtendedAgentCard: hostileCard(`http://${headers.host}`, `${text} more`),
        ListTaskPushNotificationConfigs: { configs: [config] },
      };
      if (json?.params?.message?.parts?.[0]?.text === 'refuse') return reply.error(-32603, text);
      if (json?.params?.message?.parts?.[0]?.text === 'hang')
        return reply.emit({ task: { ...task, status: status('TASK_STATE_WORKING') } });
      if (Object.hasOwn(results, json?.method)) return reply.result(results[json.method]);
      if (!/Streaming|Subscribe/.test(json?.method)) return reply.error(-32601, text);
      reply.stream([
        { task: { ...task, status: status('TASK_STATE_WORKING'), artifacts: [] } },
        { statusUpdate: { ...ids, status: status(text), metadata } },
        { artifactUpdate: { ...ids, artifact, lastChunk: true } },
        { statusUpdate: { ...ids, status: task.status } },
      ]);
    },
    { card: (origin) => hostileCard(origin, text) },
  );
}
