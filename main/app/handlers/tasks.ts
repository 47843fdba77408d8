import { Comparisons } from '#main/tasks/compare';
import { PushReceiver } from '#main/tasks/receiver';
import { Tasks } from '#main/tasks/tasks';
import type { taskCalls } from '#shared/api/tasks';
import type { Handlers } from './handlers';

export const taskHandlers: Handlers<typeof taskCalls> = {
  'tasks.known': ({ offset, limit, ...filter }, { use }) => use(Tasks).store.known(filter, offset, limit),
  'tasks.unknownCount': (_input, { use }) => use(Tasks).store.unknownTurnIds().length,
  'tasks.timeline': ({ turnId }, { use }) => use(Tasks).timeline(turnId),
  'tasks.follow': async ({ turnId, by }, { use }) => void (await use(Tasks).follow(turnId, by)),
  'tasks.leave': ({ turnId }, { chat }) => chat.end('left', ({ id }) => id === turnId),
  'tasks.recover': async ({ turnId }, { use }) => {
    const refused = (await use(Tasks).recover(turnId)).find((each) => each.status === 'rejected');
    if (refused) throw refused.reason;
  },
  'tasks.settle': ({ turnId, outcome }, { chat }) => chat.settle(turnId, outcome),
  'tasks.adopt': async ({ agentId, taskId, by }, { use }) => {
    const turn = await use(Tasks).turnOf({ agentId }, taskId);
    return turn.phase === 'running' ? turn : (await use(Tasks).follow(turn.id, by)).turn;
  },

  'tasks.get': ({ agentId, taskId, historyLength }, { use }) =>
    use(Tasks).get({ agentId }, taskId, historyLength),
  'tasks.list': ({ agentId, filter }, { use }) => use(Tasks).list({ agentId }, filter),
  'tasks.cancel': ({ agentId, taskId, turnId }, { use, chat }) =>
    use(Tasks).cancel(
      { agentId, overrides: turnId ? { endpoint: chat.turn(turnId).endpoint } : undefined },
      taskId,
    ),

  'push.create': ({ agentId, taskId, config }, { use }) => use(Tasks).createPush({ agentId }, taskId, config),
  'push.get': ({ agentId, taskId, configId }, { use }) => use(Tasks).getPush({ agentId }, taskId, configId),
  'push.list': ({ agentId, taskId }, { use }) => use(Tasks).listPush({ agentId }, taskId),
  'push.delete': ({ agentId, taskId, configId }, { use }) =>
    use(Tasks).deletePush({ agentId }, taskId, configId),

  'receiver.status': (_input, { use }) => use(PushReceiver).status ?? null,
  'receiver.start': (options, { use }) => use(PushReceiver).start(options),
  'receiver.stop': (_input, { use }) => use(PushReceiver).stop(),
  'receiver.deliveries': ({ offset, limit }, { use }) => use(Tasks).store.deliveries(offset, limit),

  'compare.run': ({ jobId, ...request }, { use }, { jobs }) =>
    jobs.run(jobId, (signal) => use(Comparisons).run(request, signal)),
  'compare.latest': ({ agentId }, { use }) => use(Comparisons).latest(agentId) ?? null,
};
