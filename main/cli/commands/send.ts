import { basename } from 'node:path';
import { Command } from 'commander';
import { readFileWithin } from '#main/files';
import type { Part } from '#shared/a2a/model';
import type { FollowMode } from '#shared/api/chat';
import type { AppEvent } from '#shared/api/index';
import type { JsonObject } from '#shared/json';
import { limits } from '#shared/limits';
import { Failure, fail, toProblem } from '#shared/problem';
import { AnswerPrinter } from '../answer-printer';
import { type CallOptions, withCallOptions } from '../call-options';
import { withCallee } from '../callee';
import { followMode, type ReceiverFlags, startReceiver, withReceiverOptions } from '../follow-options';
import { collect, json, jsonObject, wholeNumber } from '../options';
import { targetHelp } from '../target';
import { reportTurn } from '../turn-report';

interface Options extends CallOptions, ReceiverFlags {
  follow?: FollowMode;
  stream?: boolean;
  wait: boolean;
  task?: string;
  context?: string;
  file?: string[];
  data?: unknown[];
  metadata?: JsonObject;
  extension?: string[];
  accept?: string[];
  historyLength?: number;
  targetAgent?: string;
}

async function filePart(path: string): Promise<Part> {
  const { default: mime } = await import('mime');
  try {
    const base64 = readFileWithin(path, limits.attachmentBytes).toString('base64');
    return {
      kind: 'file',
      name: basename(path),
      mediaType: mime.getType(path) ?? 'application/octet-stream',
      base64,
    };
  } catch (error) {
    throw new Failure({ ...toProblem(error), code: 'invalid-input' });
  }
}

async function partsOf(text: string, { file = [], data = [] }: Options): Promise<Part[]> {
  const parts: Part[] = [
    ...(text === '' ? [] : [{ kind: 'text', text } as const]),
    ...(await Promise.all(file.map(filePart))),
    ...data.map((value) => ({ kind: 'data', data: value }) as const),
  ];
  return parts.length > 0
    ? parts
    : fail('invalid-input', 'There is nothing to send.', 'Give TEXT, --file or --data.');
}

async function send(target: string, text: string, options: Options): Promise<void> {
  const parts = await partsOf(text, options);
  const printer = options.json ? undefined : new AnswerPrinter();
  const emit = (event: AppEvent) => event.type === 'turn' && printer?.apply(event.update.patches);

  await withCallee(
    target,
    options,
    async (services, { agentId, overrides }) => {
      await startReceiver(services, options.follow, options);
      const tasks = options.follow && services.use((await import('#main/tasks/tasks')).Tasks);
      const ids = { taskId: options.task, contextId: options.context };
      const { turn, finished } = await services.chat.send({
        agentId,
        conversationId: services.context.workspace.chat.conversationWith(agentId, ids),
        draft: {
          parts,
          ...ids,
          taskId: ids.taskId ?? '',
          metadata: options.metadata,
          extensions: options.extension,
        },
        options: {
          stream: options.stream,
          returnImmediately: !options.wait || undefined,
          acceptedOutputModes: options.accept,
          historyLength: options.historyLength,
          targetAgentId: options.targetAgent,
        },
        overrides,
        follow: options.follow,
        push: await tasks?.channelFor(options.follow, { agentId, overrides }),
      });
      // A second Ctrl+C ends the process without waiting for the cancellation.
      process.once('SIGINT', () => void services.chat.stop(turn.id));
      const ended = await finished;
      printer?.finish(ended.reply);
      reportTurn(ended, options);
    },
    { emit },
  );
}

export const command = withReceiverOptions(withCallOptions(new Command('send')))
  .description('Send a message, and print the answer as it comes.')
  .argument('<target>', targetHelp)
  .argument('[text]', 'the message', '')
  .option('--stream', 'stream, though the card does not offer it')
  .option('--no-stream', 'make a plain call')
  .option('--no-wait', 'ask for the task at once, without waiting for its end')
  .option('--follow <how>', 'send without waiting, then follow by subscribe, poll or push', followMode)
  .option('--task <id>', 'continue this task')
  .option('--context <id>', 'stay in this context')
  .option('--file <path>', 'attach a file; repeatable', collect)
  .option('--data <json>', 'attach data; repeatable', (text, earlier: unknown[] = []) => [
    ...earlier,
    json(text),
  ])
  .option('--metadata <json>', "the message's metadata", jsonObject)
  .option('--extension <uri>', 'activate an extension; repeatable', collect)
  .option('--accept <type>', 'an accepted output mode; repeatable', collect)
  .option('--history-length <count>', 'how much history the task may come with', wholeNumber(0))
  .option('--target-agent <id>', 'with --protocol gateway, the agent behind the endpoint')
  .action(send);
