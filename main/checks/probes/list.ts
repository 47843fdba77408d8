import { isSettled, type Task } from '#shared/a2a/model';
import type { TaskFilter } from '#shared/a2a/operation';
import { readTaskPage, type TaskPage } from '#shared/a2a/results';
import { only10 } from '#shared/a2a/rules/rule';
import { asArray, asObject, isObject, type JsonObject } from '#shared/json';
import type { Answer } from './answer';
import { skip } from './ledger';
import type { Probe } from './probe';
import type { Fixture, Trial } from './trial';
import { firstResult, send, settle, start, taskIdOf, waiting } from './work';

type Listing = TaskPage & { answer: Answer };

const defaultPageSize = 50;
/** Tasks that end together may be stored in another order than they were stamped. */
const busySlackMs = 1000;

async function list(trial: Trial, filter: TaskFilter): Promise<Listing> {
  const answer = await trial.succeed('Listing tasks', { name: 'list', filter });
  return { ...readTaskPage(answer.reader.result, trial.endpoint), answer };
}

/** An agent may give fewer tasks on a page than were asked for. `pages` stops a token that never ends. */
async function listAll(trial: Trial, filter: TaskFilter, pages: number): Promise<Listing> {
  let page = await list(trial, filter);
  const tasks = [...page.tasks];
  for (let turns = 0; page.nextPageToken && turns < pages; turns++) {
    page = await list(trial, { ...filter, pageToken: page.nextPageToken });
    tasks.push(...page.tasks);
  }
  return { ...page, tasks };
}

/** Without histories, since the tasks may be other people's and the exchange is recorded. */
const firstPage: Fixture<Listing> = {
  owner: 'list-shape',
  make: (trial) => list(trial, { historyLength: 0 }),
};

function judgeOrderAndArtifacts(trial: Trial, { tasks, answer }: Listing, slackMs = 0): void {
  // §3.1.4 orders both by last update and by status time, which differ while a task adds to its artifacts.
  const times = tasks
    .filter(({ status }) => isSettled(status.state))
    .map(({ status }) => Date.parse(status.timestamp ?? ''))
    .filter(Number.isFinite);
  const isSorted = times.every((time, index) => time - slackMs <= (times[index - 1] ?? time));
  trial.expect(isSorted, 'The tasks are not listed newest first.', answer);
  const entries = asArray(asObject(answer.reader.result)?.tasks).filter(isObject);
  const hasArtifacts = entries.some((entry) => 'artifacts' in entry);
  trial.expect(!hasArtifacts, 'A listed task has an artifacts field, though none were asked for.', answer);
}

export const listShape: Probe = {
  id: 'list-shape',
  level: 'error',
  spec: '§3.1.4',
  versions: only10,
  effect: 'none',
  summary:
    'A list has all four fields, the newest task first, at most 50 by default, and no artifacts unasked.',
  async run(trial) {
    const page = await trial.use(firstPage);
    const { tasks, answer } = page;
    // On gRPC an absent field and an empty one look alike.
    if (trial.endpoint.binding !== 'grpc') {
      const result = asObject(answer.reader.result) ?? {};
      const absent = ['tasks', 'nextPageToken', 'pageSize', 'totalSize'].filter((key) => !(key in result));
      trial.expect(absent.length === 0, `The list lacks ${absent.join(', ')}.`, answer);
    }
    if (tasks.length === 0) return trial.omit('The list is empty, so its order and size are unknown.');
    trial.expect(
      tasks.length <= defaultPageSize,
      `A page has more than ${defaultPageSize} tasks by default.`,
      answer,
    );
    judgeOrderAndArtifacts(trial, page, busySlackMs);
  },
};

export const listBadParams: Probe = {
  id: 'list-bad-params',
  level: 'error',
  spec: '§3.3.2, §3.1.4',
  versions: only10,
  effect: 'none',
  summary:
    'A bad page size, page token, state, time or history length is refused as invalid. Another refusal is a warning, as is serving a page size above 100.',
  async run(trial) {
    await trial.use(firstPage);
    const cases: [what: string, fields: JsonObject][] = [
      ['A page size of -1', { pageSize: -1 }],
      ['A page size of 101', { pageSize: 101 }],
      ['A made-up page token', { pageToken: 'no token!' }],
      ['A history length of -1', { historyLength: -1 }],
    ];
    // Protobuf cannot carry these.
    if (trial.endpoint.binding !== 'grpc') {
      cases.push(
        ['An unknown state', { status: 'TASK_STATE_NO_SUCH' }],
        ['A time that is no timestamp', { statusTimestampAfter: 'not a time' }],
      );
    }
    await trial.each(cases, async ([what, fields]) => {
      const answer = await trial.call(
        { name: 'list', filter: { pageSize: 1, historyLength: 0 } },
        { params: (params) => ({ ...params, ...fields }), odd: what },
      );
      // An agent may return fewer than were asked for.
      const level = answer.isRefusal || (answer.ok && fields.pageSize === 101) ? 'warning' : 'error';
      trial.expectError(answer, what, ['INVALID_PARAMS'], level);
    });
  },
};

/** Three settled tasks in a context that nothing else uses. */
async function ownTasks(trial: Trial): Promise<{ contextId: string; ids: string[] }> {
  taskIdOf(await trial.use(firstResult));
  const make = async (contextId?: string) =>
    settle(trial, await start(trial, send(trial.prompts.usual, { contextId }, waiting)));
  const first = await make();
  const contextId = first.reply.contextId ?? skip('The task has no context to filter by.');
  const made = [first, await make(contextId), await make(contextId)];
  const ids = [...new Set(made.map(taskIdOf))];
  if (ids.length < made.length || made.some(({ reply }) => reply.contextId !== contextId))
    skip('The agent did not make three tasks in one context.');
  return { contextId, ids };
}

const idsOf = (tasks: Task[]) =>
  tasks
    .map(({ taskId }) => taskId)
    .sort()
    .join();

async function judgePaging(trial: Trial, contextId: string, all: Task[]): Promise<void> {
  const filter = { contextId, pageSize: 2 };
  const [page, paged] = await Promise.all([list(trial, filter), listAll(trial, filter, all.length)]);
  trial.expect(page.tasks.length <= 2, 'A page is larger than the page size.', page.answer);
  const total = `The total is ${page.totalSize ?? 0}, where ${all.length} tasks match.`;
  trial.expect(page.totalSize === all.length, total, page.answer);
  const isWhole = idsOf(paged.tasks) === idsOf(all) && !paged.nextPageToken;
  trial.expect(isWhole, 'The pages skip or repeat tasks.', paged.answer);
}

export const listFilterPaging: Probe = {
  id: 'list-filter-paging',
  level: 'error',
  spec: '§3.1.4, §11.5',
  versions: only10,
  effect: 'task',
  summary: 'The context, state and time filters work, pages neither skip nor repeat, and the total is right.',
  async run(trial) {
    await trial.use(firstPage);
    const { contextId, ids } = await ownTasks(trial);
    const all = await listAll(trial, { contextId }, ids.length);
    const isExact = idsOf(all.tasks) === [...ids].sort().join();
    if (!trial.expect(isExact, "The context filter does not give exactly that context's tasks.", all.answer))
      return;
    judgeOrderAndArtifacts(trial, all);

    const filtered = async (what: string, filter: TaskFilter, matches: (task: Task) => boolean) => {
      const { tasks, answer } = await listAll(trial, { contextId, ...filter }, ids.length);
      trial.expect(
        idsOf(tasks) === idsOf(all.tasks.filter(matches)),
        `The ${what} filter gives the wrong tasks.`,
        answer,
      );
    };
    const byState = (state: TaskFilter['state']) => () =>
      filtered('state', { state }, ({ status }) => status.state === state);
    // A day either way is safe from the difference between two clocks.
    const byTime = (days: number) => async () => {
      if (!all.tasks.every(({ status }) => status.timestamp))
        skip('The tasks have no timestamps to filter by.');
      const statusTimestampAfter = new Date(Date.now() + days * 86_400_000).toISOString();
      await filtered('time', { statusTimestampAfter }, () => days < 0);
    };
    await trial.parts(byState(all.tasks[0]?.status.state), byState('working'), byTime(-1), byTime(1), () =>
      judgePaging(trial, contextId, all.tasks),
    );
  },
};
