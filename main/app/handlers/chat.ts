import { fetchFile } from '#main/chat/fetch-file';
import { Tasks } from '#main/tasks/tasks';
import type { chatCalls } from '#shared/api/chat';
import type { Handlers } from './handlers';

export const chatHandlers: Handlers<typeof chatCalls> = {
  'chat.conversations': ({ agentId, offset, limit }, { context }) =>
    context.workspace.chat.conversations(agentId, offset, limit),
  'chat.turns': ({ conversationId, before, limit }, { chat }) => chat.turns(conversationId, before, limit),
  'chat.turn': ({ turnId }, { chat }) => chat.turn(turnId),
  'chat.send': async (request, { chat, use }) => {
    const push = await use(Tasks).channelFor(request.follow, request);
    return (await chat.send({ ...request, push })).turn;
  },
  'chat.stop': ({ turnId }, { chat }) => chat.stop(turnId),
  'chat.rename': ({ conversationId, title }, { chat }) => chat.rename(conversationId, title),
  'chat.remove': ({ conversationId }, { chat }) => chat.remove(conversationId),
  'chat.fetchFile': ({ agentId, url, jobId }, { context }, { jobs }) =>
    jobs.run(jobId, (signal) => fetchFile(context, agentId, url, signal)),
};
