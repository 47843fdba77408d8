import { isTerminal, type PushConfig } from '#shared/a2a/model';
import { readPushConfig, readPushConfigs } from '#shared/a2a/results';
import { allVersions } from '#shared/a2a/rules/rule';
import { formatDuration } from '#shared/format';
import type { Answer } from './answer';
import { skip } from './ledger';
import type { Probe } from './probe';
import type { Trial } from './trial';
import { deliveryMs, Webhook } from './webhook';
import { send, settle, skipIfFinished, startUnfinished, taskIdOf } from './work';

/** A config need last only as long as its task (§3.1.7), so nothing is a fault once that has finished. */
function whileRunning(trial: Trial, taskId: string) {
  return async (holds: boolean, message: string, answer: Answer) => {
    if (!holds) await skipIfFinished(trial, taskId);
    return trial.expect(holds, message, answer);
  };
}

async function configLifecycle(trial: Trial, webhook: Webhook): Promise<void> {
  const { config } = webhook;
  const taskId = await startUnfinished(trial);
  const expect = whileRunning(trial, taskId);
  const isOurs = (found: PushConfig | undefined) => found?.url === config.url;
  const isListed = (answer: Answer) => readPushConfigs(answer.reader.result).some(isOurs);

  const created = await webhook.register({ name: 'createPush', taskId, config });
  const gave = (answer: Answer) => (answer.ok ? 'another config' : answer.outcome);
  if (
    !(await expect(
      isOurs(readPushConfig(created.reader.result)),
      `Creating a config gave ${gave(created)}.`,
      created,
    ))
  )
    return;
  const ids = { taskId, configId: config.id };
  const got = await webhook.call({ name: 'getPush', ...ids });
  await expect(isOurs(readPushConfig(got.reader.result)), `Getting the config gave ${gave(got)}.`, got);
  // Listing and deleting came late in 0.2.
  if (!trial.isCurrent && trial.endpoint.version !== '0.3') return;

  const listed = await webhook.call({ name: 'listPush', taskId });
  const unlisted = listed.ok
    ? "The config is not in its task's list."
    : `Listing configs gave ${listed.outcome}.`;
  await expect(isListed(listed), unlisted, listed);
  const deleted = await webhook.call({ name: 'deletePush', ...ids });
  if (!(await expect(deleted.ok, `Deleting the config gave ${deleted.outcome}.`, deleted))) return;
  const [left, missing, again] = await Promise.all([
    webhook.call({ name: 'listPush', taskId }),
    webhook.call({ name: 'getPush', ...ids }),
    webhook.call({ name: 'deletePush', ...ids }),
  ]);
  trial.expect(!isListed(left), 'A deleted config is still listed.', left);
  if (trial.isCurrent) trial.expectError(missing, 'Getting a deleted config', ['TASK_NOT_FOUND']);
  else trial.expect(!missing.ok, 'Getting a deleted config gave a result, not an error.', missing);
  trial.expect(
    again.ok || again.is('TASK_NOT_FOUND'),
    `Deleting the config again gave ${again.outcome}.`,
    again,
  );
}

async function configInSend(trial: Trial, webhook: Webhook): Promise<void> {
  const sent = await webhook.register(send(trial.prompts.long, {}, { pushConfig: webhook.config }));
  if (!trial.expect(sent.ok, `A send with a push config gave ${sent.outcome}.`, sent) || !trial.isCurrent)
    return;
  const taskId = taskIdOf(sent);
  const listed = await webhook.call({ name: 'listPush', taskId });
  const found = readPushConfigs(listed.reader.result).find(({ url }) => url === webhook.config.url);
  if (found?.id && found.id !== webhook.config.id) trial.link.madePushConfig(taskId, found.id);
  await whileRunning(trial, taskId)(
    found !== undefined,
    "A config given in a send is not in its task's list.",
    listed,
  );
}

export const pushConfig: Probe = {
  id: 'push-config',
  level: 'error',
  spec: '§3.1.7–3.1.10',
  versions: allVersions,
  effect: 'task',
  summary:
    'Create (also inside a send), get, list and delete agree. Deleting twice is harmless, and a missing config is an error.',
  async run(trial) {
    const [own, inSend] = [await Webhook.open(trial), await Webhook.open(trial)];
    await configLifecycle(trial, own);
    await trial.parts(() => configInSend(trial, inSend));
  },
};

/** Deletes a second config and then cancels, so that any news of the cancelling comes after the deletion. */
async function cancelAfterDeleting(
  trial: Trial,
  taskId: string,
  kept: Webhook,
  dropped: Webhook,
): Promise<boolean> {
  const created = await dropped.register({ name: 'createPush', taskId, config: dropped.config });
  const deleted =
    created.ok && (await dropped.call({ name: 'deletePush', taskId, configId: dropped.config.id })).ok;
  // An agent that holds one config for a task has just lost the first.
  await kept.register({ name: 'createPush', taskId, config: kept.config });
  return (await trial.call({ name: 'cancel', taskId })).state === 'canceled' && deleted;
}

export const pushDelivery: Probe = {
  id: 'push-delivery',
  level: 'error',
  spec: '§4.3.3, §3.1.10',
  versions: allVersions,
  effect: 'task',
  summary:
    'The receiver gets a call, and none for a deleted config. It is skipped if the agent cannot or will not reach the receiver.',
  async run(trial) {
    const [kept, dropped] = [await Webhook.open(trial), await Webhook.open(trial)];
    const { version } = trial.endpoint;
    const canDelete = (version === '1.0' || version === '0.3') && !trial.link.missing.has('deletePush');
    const { long, usual } = trial.prompts;
    const sent = await kept.register(send(canDelete ? long : usual, {}, { pushConfig: kept.config }));
    if (!sent.ok) skip('A send with a push config is refused: see push-config.');
    const taskId = taskIdOf(sent);
    const canceled =
      canDelete && !isTerminal(sent.state) && (await cancelAfterDeleting(trial, taskId, kept, dropped));
    if (!canceled && kept.calls.length === 0) await settle(trial, sent);
    if (canceled || kept.calls.length === 0) await kept.whenSettled();
    kept.judge(taskId);

    if (canceled) {
      // One more round trip gives a call that set out beside the first the time to arrive.
      await trial.attempt({ name: 'get', taskId });
      const late = dropped.calls.find(({ state }) => state === 'canceled');
      trial.expect(!late, 'A webhook was called after its config had been deleted.', late ?? {});
    }
    if (kept.calls.length === 0)
      skip(
        `No call came within ${formatDuration(deliveryMs)}. The agent may be unable or unwilling to reach the receiver.`,
      );
    trial.confirm();
    if (!canceled)
      trial.omit('The task could not be cancelled in time to see whether deleting a config stops the calls.');
    else if (!kept.hasHeardOfSettling)
      trial.omit('No call told of the cancelling, so none shows whether deleting a config stops the calls.');
  },
};
