import { Command, InvalidArgumentError } from 'commander';
import type { Services } from '#main/services';
import { type Callee, Tasks } from '#main/tasks/tasks';
import { ReplyFold } from '#shared/a2a/fold';
import { type PushConfig, type Task, type TaskState, taskStates } from '#shared/a2a/model';
import { answerOf, answerText } from '#shared/a2a/reply';
import type { FollowMode } from '#shared/api/chat';
import type { AppEvent } from '#shared/api/index';
import type { Answered } from '#shared/api/tasks';
import { toProblem } from '#shared/problem';
import { AnswerPrinter } from '../answer-printer';
import { type CallOptions, withCallOptions } from '../call-options';
import { withCallee } from '../callee';
import { followMode, type ReceiverFlags, startReceiver, withReceiverOptions } from '../follow-options';
import { oneOf, wholeNumber } from '../options';
import { errorJson, exitCodes, findingLines, print, printJson, tell } from '../output';
import { readSecret } from '../secrets';
import { withWorkspace } from '../services';
import { targetHelp } from '../target';
import { reportTurn, resultOf } from '../turn-report';

interface Options extends CallOptions, ReceiverFlags {
  historyLength?: number;
  context?: string;
  state?: TaskState;
  after?: string;
  pageSize?: number;
  pageToken?: string;
  artifacts?: boolean;
  by?: FollowMode;
  id?: string;
  token?: string;
  scheme: string;
  credentials?: string;
}

function moment(text: string): string {
  const at = /^\s*\d{4}-/.test(text) ? Date.parse(text.trim()) : Number.NaN;
  if (Number.isNaN(at)) throw new InvalidArgumentError('It must be a time such as 2026-05-01T12:00:00Z.');
  return new Date(at).toISOString();
}

function id(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return text.trim();
}

function withAgent(
  target: string,
  options: Options,
  work: (tasks: Tasks, callee: Callee, services: Services) => Promise<void>,
  emit: (event: AppEvent) => void = () => {},
): Promise<void> {
  return withCallee(target, options, (services, callee) => work(services.use(Tasks), callee, services), {
    emit,
  });
}

function show({ json }: Options, { findings }: Answered<object>, result: object, lines: string[]): void {
  if (json) printJson({ ...result, findings });
  else for (const line of lines) print(`${line}\n`);
  if (!json) for (const finding of findings) tell(findingLines(finding));
}

function taskJson(task: Task) {
  const fold = new ReplyFold();
  fold.apply({ kind: 'task', ...task }, { frame: 0 }, 0);
  fold.drain();
  const { taskId, contextId, status, history, metadata } = task;
  const parts = answerOf(fold.reply).flatMap((output) => output.parts.filter(({ kind }) => kind !== 'text'));
  const { state, timestamp } = status;
  return { state, text: answerText(fold.reply), taskId, contextId, timestamp, parts, history, metadata };
}

function taskLine({ taskId, status }: Task): string {
  return [taskId, status.state.padEnd(14), status.timestamp].join('  ').trimEnd();
}

function showTask(options: Options, answer: Answered<{ task: Task }>): void {
  const result = taskJson(answer.task);
  show(options, answer, result, [taskLine(answer.task), ...(result.text ? [result.text] : [])]);
}

function configLine({ id, url, token, authentication }: PushConfig): string {
  return [id, url, token && 'token', authentication?.scheme].filter(Boolean).join('  ');
}

function subcommand(name: string, description: string): Command {
  return withCallOptions(new Command(name)).description(description).argument('<target>', targetHelp);
}

function onTask(name: string, description: string): Command {
  return subcommand(name, description).argument('<id>', "the task's id", id);
}

const get = onTask('get', 'Show how a task stands, and its answer so far.')
  .option('--history-length <count>', 'how much history to ask for', wholeNumber(0))
  .action((target: string, taskId: string, options: Options) =>
    withAgent(target, options, async (tasks, callee) =>
      showTask(options, await tasks.get(callee, taskId, options.historyLength)),
    ),
  );

const cancel = onTask('cancel', 'Ask the agent to cancel a task.').action(
  (target: string, taskId: string, options: Options) =>
    withAgent(target, options, async (tasks, callee) =>
      showTask(options, await tasks.cancel(callee, taskId)),
    ),
);

const list = subcommand('list', "List the agent's tasks, newest first (A2A 1.0).")
  .option('--context <id>', 'only those in this context')
  .option('--state <state>', 'only those in this state', oneOf(taskStates, { cancelled: 'canceled' }))
  .option('--after <time>', 'only those whose status changed since then', moment)
  .option('--page-size <count>', 'from 1 to 100', wholeNumber(1, 100))
  .option('--page-token <token>', 'go on from an earlier page')
  .option('--history-length <count>', 'how much history to ask for', wholeNumber(0))
  .option('--artifacts', 'ask for the artifacts too')
  .action((target: string, options: Options) =>
    withAgent(target, options, async (tasks, callee) => {
      const { context: contextId, state, after: statusTimestampAfter, artifacts: includeArtifacts } = options;
      const { pageSize, pageToken, historyLength } = options;
      const filter = {
        contextId,
        state,
        statusTimestampAfter,
        pageSize,
        pageToken,
        historyLength,
        includeArtifacts,
      };
      const page = await tasks.list(callee, filter);
      const { nextPageToken, totalSize } = page;
      show(
        options,
        page,
        { tasks: page.tasks.map(taskJson), nextPageToken, totalSize },
        page.tasks.map(taskLine),
      );
      if (options.json) return;
      if (page.tasks.length === 0) tell('No tasks.');
      if (nextPageToken) tell(`There are more: --page-token ${nextPageToken}`);
    }),
  );

const subscribe = withReceiverOptions(onTask('subscribe', 'Follow a task until it ends or waits for input.'))
  .option('--by <how>', 'subscribe (the default), poll or push', followMode)
  .action((target: string, taskId: string, options: Options) => {
    const printer = options.json ? undefined : new AnswerPrinter(true);
    const work = async (tasks: Tasks, callee: Callee, services: Services) => {
      const { by = 'subscribe' } = options;
      await startReceiver(services, by, options);
      const turn = await tasks.turnOf(callee, taskId);
      printer?.apply(turn.reply.outputs.map((output, index) => ({ op: 'output', index, output })));
      const { finished } = await tasks.follow(turn.id, by, callee.overrides);
      // Watching a task gives no reason to cancel it.
      process.once('SIGINT', () => void services.chat.end('left', () => true));
      const ended = await finished;
      printer?.finish(ended.reply);
      reportTurn(ended, options);
    };
    return withAgent(
      target,
      options,
      work,
      (event) => event.type === 'turn' && printer?.apply(event.update.patches),
    );
  });

const recover = new Command('recover')
  .description('Ask after every message in a workspace whose outcome is unknown. None is sent again.')
  .requiredOption('--workspace <file>', 'the workspace')
  .option('--json', 'print the result as JSON')
  .action((options: Options) =>
    withWorkspace(options, async (services) => {
      const results = [];
      for (const started of await services.use(Tasks).recover()) {
        const turn = started.status === 'fulfilled' ? await started.value.finished : undefined;
        const problem = started.status === 'rejected' ? toProblem(started.reason) : turn?.problem;
        const result = { state: 'unknown', ...(turn && resultOf(turn)), messageId: turn?.message.messageId };
        results.push({ ...result, error: problem && errorJson(problem) });
        if (problem) process.exitCode = exitCodes.no;
        if (!options.json)
          print(`${[result.taskId ?? '-', result.state, problem?.message].join('  ').trimEnd()}\n`);
      }
      if (options.json) printJson({ results });
      else if (results.length === 0) tell('No outcome is unknown.');
    }),
  );

const pushCreate = onTask('push-create', "Have the agent post a task's updates to a webhook.")
  .argument('<url>', 'the webhook')
  .option('--id <id>', "the config's id")
  .option('--token <secret>', 'env:VARIABLE or file:PATH with the token')
  .option('--credentials <secret>', 'env:VARIABLE or file:PATH with the credentials')
  .option('--scheme <scheme>', 'the scheme of the credentials', 'Bearer')
  .action((target: string, taskId: string, url: string, options: Options) => {
    const token = options.token && readSecret(options.token);
    const credentials = options.credentials && readSecret(options.credentials);
    const authentication = credentials ? { scheme: options.scheme, credentials } : undefined;
    const wanted = { id: options.id, url: url.trim(), token, authentication };
    return withAgent(target, options, async (tasks, callee) => {
      const answer = await tasks.createPush(callee, taskId, wanted);
      show(options, answer, { config: answer.config }, [configLine(answer.config)]);
    });
  });

const pushGet = onTask('push-get', 'Show one push config of a task.')
  .argument('[config]', "the config's id (default: the task's)", id)
  .action((target: string, taskId: string, configId: string | undefined, options: Options) =>
    withAgent(target, options, async (tasks, callee) => {
      const answer = await tasks.getPush(callee, taskId, configId ?? taskId);
      show(options, answer, { config: answer.config }, [configLine(answer.config)]);
    }),
  );

const pushList = onTask('push-list', 'List the push configs of a task.').action(
  (target: string, taskId: string, options: Options) =>
    withAgent(target, options, async (tasks, callee) => {
      const answer = await tasks.listPush(callee, taskId);
      show(options, answer, { configs: answer.configs }, answer.configs.map(configLine));
    }),
);

const pushDelete = onTask('push-delete', 'Delete a push config of a task.')
  .argument('<config>', "the config's id", id)
  .action((target: string, taskId: string, configId: string, options: Options) =>
    withAgent(target, options, async (tasks, callee) =>
      show(options, await tasks.deletePush(callee, taskId, configId), { deleted: configId }, [
        `Deleted ${configId}.`,
      ]),
    ),
  );

export const command = new Command('task').description(
  'Get, list, cancel and follow tasks, and manage their push configs.',
);
for (const each of [get, list, cancel, subscribe, recover, pushCreate, pushGet, pushList, pushDelete])
  command.addCommand(each);
