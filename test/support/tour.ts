import { A2AClient } from '#main/a2a/client';
import { Net } from '#main/net/net';
import { discardingRecorder } from '#main/net/request';
import { supports } from '#shared/a2a/codecs/index';
import { readCard } from '#shared/card/read';
import { isBurstAdvice } from './results';

/**
 * Takes an SDK agent through every operation on one interface. Returns each finding as
 * "operation rule level", and the rules that some reply passed.
 */
export async function tour(origin, { binding, version }) {
  const response = await fetch(`${origin}/.well-known/agent-card.json`, {
    headers: version === '1.0' ? { 'A2A-Version': version } : {},
  });
  const card = readCard(await response.json());
  const { url } = card.interfaces.find((each) => each.binding === binding);
  const endpoint = { url, binding, version };
  const net = new Net(discardingRecorder());
  const findings = new Set();
  const passed = new Set();

  async function call(operation, options = {}) {
    if (!supports(endpoint, operation.name)) return undefined;
    const { reader } = await new A2AClient(net).call({ endpoint, silenceMs: 20_000 }, operation, options);
    for (const { rule, level, message } of reader.findings.filter((each) => !isBurstAdvice(each)))
      findings.add(`${operation.name} ${rule} ${level}: ${message}`);
    for (const { rule, outcome } of reader.outcomes()) if (outcome === 'pass') passed.add(rule);
    return reader.event;
  }
  const say = (name, text, options = {}, ids = {}) =>
    call({
      name,
      options,
      message: { messageId: crypto.randomUUID(), role: 'user', parts: [{ kind: 'text', text }], ...ids },
    });

  try {
    for (const name of ['send', 'stream']) {
      for (const text of ['Hello wide world', 'Report', 'Fail']) await say(name, text);
      const { taskId, contextId } = await say(name, 'Book a table');
      await say(name, '4', { historyLength: 1 }, { taskId, contextId });
      for (const historyLength of [undefined, 0, 1]) await call({ name: 'get', taskId, historyLength });
      await call({ name: 'cancel', taskId });
    }
    await call({ name: 'get', taskId: 'invented' });
    await call({ name: 'list', filter: { historyLength: 1 } });

    const { taskId } = await say('send', 'Work', { returnImmediately: true });
    let subscription: Promise<unknown>;
    // It has heard of the task before anything else is asked, so that it has the same to judge every time.
    await new Promise((heard, failed) => {
      const onProgress = ({ event }) => event && heard(event);
      subscription = call({ name: 'subscribe', taskId }, { onProgress });
      subscription.then(heard, failed);
    });
    await call({ name: 'createPush', taskId, config: { id: 'hook', url: `${origin}/no-hook` } });
    for (const name of ['getPush', 'listPush', 'deletePush']) await call({ name, taskId, configId: 'hook' });
    await call({ name: 'cancel', taskId });
    await subscription;
  } finally {
    net.close();
  }
  return { findings: [...findings], passed: [...passed] };
}
