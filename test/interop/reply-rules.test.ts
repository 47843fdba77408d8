import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bindings } from '#shared/a2a/protocol';
import { tour } from '../support/tour';
import { pythonAgents, startPythonAgent } from './python';

/** Where the SDK's agents really depart from the specification. */
function earned({ sdk }, { binding, version }) {
  // §3.1.2: "the stream MUST begin with the Task object". A continued task is not sent again.
  if (version === '1.0') return ['stream stream-first error: The stream opens with an artifact update.'];
  // 0.3§7.2.2: `final` marks "the final event in the stream". It is false on input-required.
  if (sdk !== '0.3.26') return ['stream stream-cut-short warning: The stream closed without final: true.'];
  // 0.3§7.9: a subscription is to "resume receiving subsequent updates". A cancel closes it without a word.
  const cutShort = 'subscribe stream-cut-short warning: The stream closed while the task was working.';
  // 0.3§6.11 takes its responses from JSON-RPC 2.0, where a success has `result`. The SDK drops a null one.
  return binding === 'jsonrpc'
    ? ['deletePush rpc-envelope error: The reply has neither result nor error.', cutShort]
    : [cutShort];
}

describe.each(pythonAgents)('$name', (definition) => {
  let agent;
  beforeAll(async () => {
    agent = await startPythonAgent(definition);
  });
  afterAll(() => agent?.close());

  const interfaces = definition.versions.flatMap((version) =>
    bindings.map((binding) => ({ binding, version })),
  );

  test.each(interfaces)(
    'gets only the findings that it has earned on $binding $version',
    async (protocol) => {
      const { findings } = await tour(agent.url, protocol);
      expect(findings).toEqual(earned(definition, protocol));
    },
  );
});
