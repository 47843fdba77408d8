import { basename } from 'node:path';
import { Command } from 'commander';
import { readFileWithin } from '#main/files';
import type { Part } from '#shared/a2a/model';
import { answerOf, answerText } from '#shared/a2a/reply';
import type { Turn } from '#shared/api/chat';
import type { AppEvent } from '#shared/api/index';
import type { JsonObject } from '#shared/json';
import { limits } from '#shared/limits';
import { Failure, fail, toProblem } from '#shared/problem';
import { AnswerPrinter } from '../answer-printer';
import { type CallOptions, overridesOf, resolveCallee, withCallOptions } from '../call-options';
import { collect, json, jsonObject, wholeNumber } from '../options';
import { exitCodes, findingLines, printJson, reportFailure, tell } from '../output';
import { reportMiss, targetHelp, withServices } from '../target';

interface Options extends CallOptions {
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

function resultOf({ reply, endpoint, findings, phase }: Turn): object {
  return {
    // The last state that we saw may be long out of date once the answer has broken off.
    state:
      phase === 'unknown' || phase === 'stopped'
        ? 'unknown'
        : (reply.state ?? (phase === 'done' ? 'unknown' : undefined)),
    text: answerText(reply),
    taskId: reply.taskId,
    contextId: reply.contextId,
    binding: endpoint.binding,
    protocolVersion: endpoint.version,
    findings,
    parts: answerOf(reply).flatMap(({ parts }) => parts.filter((part) => part.kind !== 'text')),
  };
}

function report(turn: Turn, { json }: Options): void {
  const { reply, problem, phase } = turn;
  const { state, taskId, contextId } = reply;
  if (!json) {
    for (const finding of turn.findings) tell(findingLines(finding));
    const ids = [taskId && `--task ${taskId}`, contextId && `--context ${contextId}`]
      .filter(Boolean)
      .join(' ');
    if (state && state !== 'completed')
      tell(`The task is ${problem ? 'last known as ' : ''}${state}. ${ids}`.trim());
  }
  if (problem) reportFailure(problem, { json, arrived: resultOf(turn) });
  else if (json) printJson(resultOf(turn));

  const hasFailed = state === 'failed' || state === 'rejected' || state === 'canceled';
  if (hasFailed || phase === 'unknown') process.exitCode = exitCodes.no;
}

async function send(target: string, text: string, options: Options): Promise<void> {
  const parts = await partsOf(text, options);
  const printer = options.json ? undefined : new AnswerPrinter();
  const emit = (event: AppEvent) => event.type === 'turn' && printer?.apply(event.update.patches);

  await withServices(
    options,
    async (services) => {
      const resolution = await resolveCallee(services, target, options);
      const { agentId } = resolution;
      if (!agentId) return reportMiss(resolution, options);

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
        overrides: await overridesOf(services, agentId, options),
      });
      // A second Ctrl+C ends the process without waiting for the cancellation.
      process.once('SIGINT', () => void services.chat.stop(turn.id));
      const ended = await finished;
      printer?.finish(ended.reply);
      report(ended, options);
    },
    { emit },
  );
}

export const command = withCallOptions(new Command('send'))
  .description('Send a message, and print the answer as it comes.')
  .argument('<target>', targetHelp)
  .argument('[text]', 'the message', '')
  .option('--stream', 'stream, though the card does not offer it')
  .option('--no-stream', 'make a plain call')
  .option('--no-wait', 'ask for the task at once, without waiting for its end')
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
