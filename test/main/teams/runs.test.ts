import { describe, expect, it, vi } from 'vitest';
import { answerIn, events } from '../../support/agents';
import { openApp } from '../../support/app';
import { asking, endless, said, saying, startMember, teamSteps } from '../../support/teams';
import { secured } from '../checks/probes/setup';

function open(options = {}) {
  const app = openApp(options);
  return { app, ...teamSteps(app) };
}

const file = { raw: 'AAEC/w==', filename: '订单.bin', mediaType: 'application/octet-stream' };
const rich = (_, reply) =>
  reply.result(
    events.task('completed', {
      artifacts: [{ artifactId: 'a', parts: [{ text: 'made' }, file, { data: { n: 1 } }] }],
    }),
  );

function failingOnce(failure) {
  let calls = 0;
  return (request, reply) =>
    calls++ === 0 ? failure(reply) : reply.stream(answerIn(`again(${said(request)})`));
}

describe('a chain', () => {
  it("passes text, files and data on, after the next member's instruction, under one trace id", async () => {
    const { save, run } = open();
    const [first, second] = [await startMember('A', rich), await startMember('B')];
    const { text, traceId } = await run(
      await save('chain', [first, second], { instructions: ['', 'Check it.'] }),
    );
    expect(second.messages()[0].json.params.message.parts).toMatchObject([
      { text: 'Check it.\n\nmade' },
      file,
      { data: { n: 1 } },
    ]);
    expect(text).toBe('B(Check it.\n\nmade)');
    expect(
      [...first.calls(), ...second.calls()].map(({ headers }) => headers.traceparent.split('-')[1]),
    ).toEqual([traceId, traceId]);
  });

  it.each([
    ['call-failed', (reply) => reply.error(-32603, 'Down')],
    ['failed', (reply) => reply.stream([events.task('failed', { message: 'Down' })])],
  ])('stops at a hop that is %s, and retries it without repeating the others', async (state, failure) => {
    const { app, save, run, rested } = open();
    const members = [
      await startMember('A'),
      await startMember('B', failingOnce(failure)),
      await startMember('C'),
    ];
    const failed = await run(await save('chain', members));
    expect(failed).toMatchObject({ state: 'failed', states: ['completed', state], text: '' });
    expect(failed.hops[1].problem.message).toContain('Down');
    await expect(app.call('teams.retry', { runId: failed.id, hop: 0 })).rejects.toThrow('gone on');

    await app.call('teams.retry', { runId: failed.id, hop: 1 });
    await expect(app.call('teams.retry', { runId: failed.id, hop: 1 })).rejects.toThrow();
    expect(await rested(failed.id)).toMatchObject({ state: 'completed', text: 'C(again(A(go)))' });
    expect(members.map((each) => each.messages().length)).toEqual([1, 2, 1]);
  });

  it('pauses for a question, keeps it through a restart, and passes on the answer without the question', async () => {
    const { app, save, run } = open();
    const paused = await run(await save('chain', [await startMember('A', asking), await startMember('B')]));
    expect(paused).toMatchObject({ state: 'waiting', states: ['waiting'] });
    await app.close();
    const again = open({ home: app.home });
    await again.app.call('teams.answer', { runId: paused.id, hop: 0, parts: saying('L') });
    expect(await again.rested(paused.id)).toMatchObject({ state: 'completed', text: 'B(size L)' });
  });

  it('takes an answer that was given in the chat, and nothing that was said after it', async () => {
    const { app, save, run, rested } = open();
    const team = await save('chain', [await startMember('A', asking), await startMember('B')]);
    const { id, hops } = await run(team);
    for (const text of ['M', 'small talk'])
      await app.ask(team.members[0].agentId, text, { conversationId: hops[0].conversationId });
    await app.call('teams.continue', { runId: id });
    expect((await rested(id)).text).toBe('B(size M)');
  });

  it('has members of every version that do not stream, and cannot show a task again', async () => {
    const { app, save, run } = open();
    const old = (protocolVersion, tag) =>
      startMember(
        protocolVersion,
        ({ json }, reply) => {
          if (json.method === 'tasks/get') return reply.error(-32601, 'Method not found');
          const parts = [{ [tag]: 'text', text: `${said({ json })} ${protocolVersion}` }];
          const state = protocolVersion === '0.3.0' ? 'input-required' : 'completed';
          reply.result({
            kind: 'task',
            id: json.params.id ?? 'task-1',
            contextId: 'c',
            status: { state },
            artifacts: [{ artifactId: 'a', parts }],
          });
        },
        { capabilities: {} },
      );
    const members = [await old('0.1.0', 'type'), await old('0.2.6', 'kind'), await old('0.3.0', 'kind')];
    const team = await save('chain', members);
    for (const [index, version] of ['0.1', '0.2', '0.3'].entries()) {
      const endpoint = { url: `${members[index].url}/rpc`, binding: 'jsonrpc', version };
      await app.call('agents.configure', {
        agentId: team.members[index].agentId,
        settings: { choice: { endpoint, manual: true } },
      });
    }
    expect((await run(team)).states).toEqual(['completed', 'completed', 'waiting']);
    expect(said(members[2].calls()[0])).toBe('go 0.1.0 0.2.6');
  });

  it('says so when a member leaves nothing to pass on', async () => {
    const { save, run } = open();
    const mute = await startMember('A', (_, reply) => reply.result(events.task('completed')));
    const { state, hops } = await run(await save('chain', [mute, await startMember('B')]));
    expect([state, hops[1].problem.message]).toEqual(['failed', expect.stringContaining('gave no output')]);
  });
});

describe('a star', () => {
  it('has its members at work together, and gathers in their order', async () => {
    const { save, start, rested } = open();
    const held = new Map();
    const hold = (name) =>
      startMember(name, (request, reply) => held.set(name, () => reply.stream(answerIn(said(request)))));
    const runId = await start(
      await save('star', [await hold('A'), await hold('B')], { instructions: ['one', 'two'] }),
    );
    await vi.waitUntil(() => held.size === 2);
    for (const name of ['B', 'A']) held.get(name)();
    expect((await rested(runId)).text).toBe('## A\n\none\n\ngo\n\n## B\n\ntwo\n\ngo');
  });

  it('hands every result to the member that merges, once a failed one has been retried', async () => {
    const { app, save, run, rested } = open();
    const flaky = await startMember(
      'B',
      failingOnce((reply) => reply.error(-32603, 'Down')),
    );
    const members = [await startMember('A', rich), flaky, await startMember('M')];
    const { id, states } = await run(await save('star', members, { merges: true }));
    expect(states).toEqual(['completed', 'call-failed']);
    await app.call('teams.retry', { runId: id, hop: 1 });
    expect((await rested(id)).text).toBe('M(go\n\n## A\n\nmade\n\n## B\n\nagain(go))');
    expect(members[2].messages()[0].json.params.message.parts).toHaveLength(3);
    expect(members[0].messages()).toHaveLength(1);
  });

  it('cancels members that stream, that do not, that wait, and that are slow to name their task', async () => {
    const { app, save, start, when, rested } = open();
    const plain = ({ json }, reply) => {
      const working = events.task(json.method === 'CancelTask' ? 'canceled' : 'working');
      reply.result(json.method === 'SendMessage' ? working : working.task);
    };
    const slow = (request, reply) => setTimeout(() => endless(request, reply), 500);
    const members = [
      await startMember('A', endless),
      await startMember('B', plain, { capabilities: {} }),
      await startMember('C', asking),
      await startMember('D', slow),
    ];
    const merger = await startMember('M');
    const runId = await start(await save('star', [...members, merger], { merges: true }));
    await when(runId, ({ hops }) => hops[2]?.state === 'waiting');
    await vi.waitUntil(() => members.every((each) => each.messages().length > 0));
    await app.call('teams.cancel', { runId });
    const run = await rested(runId);
    expect(members.map((each) => each.cancels().length)).toEqual([1, 1, 1, 1]);
    expect(run).toMatchObject({
      state: 'canceled',
      states: ['canceled', 'canceled', 'canceled', 'canceled'],
    });
    expect(
      members
        .flatMap((each) => each.calls())
        .filter(({ headers }) => !headers.traceparent.includes(run.traceId)),
    ).toEqual([]);
    expect(merger.calls()).toEqual([]);
  });
});

describe('a run', () => {
  it('names every unusable member before it calls any', async () => {
    const { app, save, start } = open();
    const members = [
      await startMember('A'),
      await startMember('Nowhere', undefined, { supportedInterfaces: [] }),
      await startMember('C'),
    ];
    const team = await save('chain', members);
    await app.call('agents.remove', { agentId: team.members[2].agentId });
    await expect(start(team)).rejects.toThrow(/Nowhere cannot be called.*\nMember 3 cannot be called/);
    expect(members[0].calls()).toEqual([]);
  });

  it('names a member that wants credentials it was never given, but not one whose card only says so', async () => {
    const { save, start, run } = open();
    const first = await startMember('A');
    const locked = await startMember('Locked', (_, reply) => reply.response.writeHead(401).end(), secured);
    await expect(start(await save('chain', [first, locked]))).rejects.toThrow(
      'Locked cannot be called. It wants credentials',
    );
    expect([first.calls(), locked.messages()]).toEqual([[], []]);

    const lax = await startMember(
      'Lax',
      ({ json }, reply) =>
        json.method === 'GetTask' ? reply.response.writeHead(404).end() : reply.stream(answerIn('served')),
      secured,
    );
    expect((await run(await save('chain', [lax], { name: 'Other' }))).text).toBe('served');
  });

  it('reopens as interrupted with no request, and never sends an unknown hop again by itself', async () => {
    const { app, save, start, when } = open();
    const members = [await startMember('A', endless), await startMember('B')];
    const runId = await start(await save('chain', members));
    const { hops } = await when(runId, (run) => run.hops[0]?.turnIds.length > 0);
    await app.turnWhen(hops[0].turnIds[0], ({ reply }) => reply.taskId);
    await app.close();

    const again = open({ home: app.home });
    await again.app.call('teams.continue', { runId });
    expect(await again.rested(runId)).toMatchObject({ state: 'interrupted', states: ['unknown'] });
    expect(members.map((each) => each.calls().length)).toEqual([1, 0]);
    await again.app.call('teams.rejoin', { runId, hop: 0 });
    expect((await again.rested(runId)).text).toBe('B(late)');
    expect(members[0].messages()).toHaveLength(1);
  });

  it('is canceled with its team', async () => {
    const { app, save, start } = open();
    const member = await startMember('A', endless);
    const team = await save('chain', [member]);
    const runId = await start(team);
    await app.call('teams.remove', { teamId: team.id });
    expect(member.cancels()).toHaveLength(1);
    await expect(app.call('teams.getRun', { runId })).rejects.toThrow('no longer');
  });

  it.each([
    [{ name: ' ' }, 'no name'],
    [{ name: ' crew ' }, 'already'],
    [{ members: [] }, 'no members'],
    [{ mode: 'star', merges: true }, 'nothing to merge'],
    [{ mode: 'lead' }, 'not a web address'],
    [
      { mode: 'lead', lead: { url: 'http://me:pw@127.0.0.1:1', model: 'm', instruction: '', maxSteps: 2 } },
      'credential',
    ],
    [{ mode: 'lead', lead: { url: '127.0.0.1:1', model: 'm', instruction: '', maxSteps: 0 } }, 'step limit'],
  ])('cannot come of the team %j', async (changes, cause) => {
    const { app, save } = open();
    const team = await save('chain', [await startMember('A')]);
    await expect(app.call('teams.save', { team: { ...team, name: 'Other', ...changes } })).rejects.toThrow(
      cause,
    );
  });
});
