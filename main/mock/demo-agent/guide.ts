export const guide = `## A short guide to A2A

A2A lets one agent hand work to another, whoever built it. It takes three steps:

1. **Discover** the agent by reading its card.
2. **Send** it a message made of text, files or data.
3. **Follow** the task until its artifacts arrive.

### Three bindings, one protocol

| Binding | Sends with | Streams over |
| --- | --- | --- |
| JSON-RPC | \`SendMessage\` | Server-sent events |
| HTTP+JSON | \`POST /message:send\` | Server-sent events |
| gRPC | \`SendMessage\` | HTTP/2 |

### The smallest message

\`\`\`json
{
  "messageId": "1",
  "role": "ROLE_USER",
  "parts": [{ "text": "Hello" }]
}
\`\`\`

Next, send *Book a table* to see a task ask you a question.
`;
