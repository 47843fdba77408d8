import { fetchFile } from '#main/chat/fetch-file';
import type { chatCalls } from '#shared/api/chat';
import type { Handlers } from './handlers';

export const chatHandlers: Handlers<typeof chatCalls> = {
  'chat.conversations': ({ agentId, offset, limit }, { context }) =>
    context.workspace.chat.conversations(agentId, offset, limit),
  'chat.turns': ({ conversationId, before, limit }, { chat }) => chat.turns(conversationId, before, limit),
  'chat.turn': ({ turnId }, { chat }) => chat.turn(turnId),
  'chat.send': async (request, { chat }) => (await chat.send(request)).turn,
  'chat.stop': ({ turnId }, { chat }) => chat.stop(turnId),
  'chat.rename': ({ conversationId, title }, { chat }) => chat.rename(conversationId, title),
  'chat.remove': ({ conversationId }, { chat }) => chat.remove(conversationId),
  'chat.fetchFile': ({ agentId, url, jobId }, { context }, { jobs }) =>
    jobs.run(jobId, (signal) => fetchFile(context, agentId, url, signal)),
};
