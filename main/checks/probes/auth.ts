import { readTaskPage } from '#shared/a2a/results';
import { allVersions, only10 } from '#shared/a2a/rules/rule';
import { validateCard } from '#shared/card/validate';
import { requiresCredentials } from '#shared/credentials';
import { asObject, asString } from '#shared/json';
import type { Answer } from './answer';
import { plainRead } from './gate';
import { skip } from './ledger';
import { type Probe, since03 } from './probe';
import type { Trial } from './trial';
import { firstSend, send, taskIdOf, unknownId } from './work';

/** Values of the right form for the card's first requirement. */
function madeUp({ card }: Trial): Record<string, string> {
  const schemes = card.securitySchemes.filter(
    ({ name, kind }) => kind !== 'mutualTls' && card.security[0]?.some(({ scheme }) => scheme === name),
  );
  return Object.fromEntries(
    schemes.map((scheme) => {
      const user = scheme.kind === 'http' && scheme.scheme === 'basic' ? 'a2a-loupe:' : '';
      return [scheme.name, `${user}made-up-${unknownId()}`];
    }),
  );
}

function hasCredentials({ link: { target } }: Trial): boolean {
  return Boolean(target.credentials?.names?.length || target.network?.clientCertificate);
}

/** A server that wants a client certificate ends the handshake, and gives no response. */
function isTurnedAway(trial: Trial, answer: Answer): boolean {
  const wantsCertificate = trial.card.securitySchemes.some(({ kind }) => kind === 'mutualTls');
  if (wantsCertificate && answer.reader.head?.tls?.clientCertificateSent)
    skip('A client certificate is set for every request, so none is anonymous.');
  const code = answer.problem?.code;
  return (
    answer.refusesCaller || code === 'redirect' || (wantsCertificate && (code === 'tls' || code === 'reset'))
  );
}

export const authEnforced: Probe = {
  id: 'auth-enforced',
  level: 'error',
  spec: '§7.4, §5.1',
  versions: allVersions,
  effect: 'none',
  needsNoCredentials: true,
  summary: 'When the card requires credentials, a read with none, or with made-up ones, is refused.',
  async run(trial) {
    if (!requiresCredentials(trial.card)) skip('The card requires no credentials.');
    const refused = async (what: string, auth?: Record<string, string>) => {
      const request = { target: await trial.as({ auth }) };
      const answer = await trial.attempt({ name: 'get', taskId: unknownId() }, request);
      const turnedAway = isTurnedAway(trial, answer);
      if (!turnedAway) await trial.judgeable(answer, request);
      // JSON-RPC has no code for it, so any error will do that a known caller does not get.
      const isServed = answer.ok || answer.reason === 'TASK_NOT_FOUND';
      const isUsual = answer.outcome === (await trial.use(plainRead)).outcome;
      if (!turnedAway && !isServed && isUsual) skip(`A read gives ${answer.outcome} whoever asks.`);
      trial.expect(
        turnedAway || !isServed,
        `A read with ${what} was served: it gave ${answer.outcome}.`,
        answer,
      );
    };
    const auth = madeUp(trial);
    await trial.parts(
      () => refused('no credentials'),
      async () => Object.keys(auth).length > 0 && refused('made-up credentials', auth),
    );
  },
};

export const authScope: Probe = {
  id: 'auth-scope',
  level: 'error',
  spec: '§13.1, §3.3.2',
  versions: only10,
  effect: 'task',
  summary: "Given two identities that should share nothing, neither can get or list the other's task.",
  async run(trial) {
    const { link } = trial;
    const other = await trial.as(link.terms.otherIdentity ?? skip('No second identity was given.'));
    if ((await trial.call({ name: 'get', taskId: unknownId() }, { target: other })).refusesCaller)
      skip('The agent refuses the second identity.');
    const hidden = async (sent: Answer, target: typeof other, whose: string) => {
      const taskId = taskIdOf(sent);
      const got = await trial.call({ name: 'get', taskId }, { target });
      trial.expect(!got.ok, `The ${whose} identity's task can be read by the other.`, got);
      const listed = await trial.call(
        { name: 'list', filter: { contextId: sent.reply.contextId } },
        { target },
      );
      const isListed = readTaskPage(listed.reader.result, trial.endpoint).tasks.some(
        (task) => task.taskId === taskId,
      );
      trial.expect(!isListed, `The ${whose} identity's task is listed for the other.`, listed);
    };
    const first = await trial.use(firstSend);
    await trial.parts(
      () => hidden(first, other, 'first'),
      async () => {
        const sent = await trial.call(send(trial.prompts.usual), { target: other });
        if (!sent.ok) skip('The second identity could not make a task.');
        await hidden(sent, link.target, 'second');
      },
    );
  },
};

function judgeExtendedCard(trial: Trial, answer: Answer): void {
  const card = asObject(answer.reader.result);
  if (!trial.expect(asString(card?.name) !== undefined, 'The extended card is not an Agent Card.', answer))
    return;
  // Protobuf drops empty fields, and the 0.3 proto has a card of another shape.
  const { binding } = trial.endpoint;
  if (binding === 'grpc' || (binding === 'http+json' && !trial.isCurrent)) return;
  const fault = validateCard(JSON.stringify(card)).find(({ level }) => level === 'error');
  trial.expect(!fault, `The extended card breaks ${fault?.rule}: ${fault?.message}`, answer);
}

export const extendedCard: Probe = {
  id: 'extended-card',
  level: 'error',
  spec: '§3.1.11, §13.3',
  versions: since03,
  effect: 'none',
  needsNoCredentials: true,
  summary: 'It is refused anonymously. With credentials it is a valid card, or the not-configured error.',
  async run(trial) {
    if (!trial.card.capabilities.extendedAgentCard) skip('The card declares no extended card.');
    if (!trial.isCurrent && trial.endpoint.binding === 'grpc')
      skip('On gRPC 0.3 the same method may give the public card.');
    const request = { target: await trial.as() };
    const anonymous = await trial.attempt({ name: 'extendedCard' }, request);
    if (!isTurnedAway(trial, anonymous)) await trial.judgeable(anonymous, request);
    trial.expect(!anonymous.ok, 'The extended card is given to a caller with no credentials.', anonymous);

    if (!hasCredentials(trial))
      skip('It is refused anonymously, but there are no credentials to fetch it with.');
    const answer = await trial.call({ name: 'extendedCard' });
    if (answer.ok) judgeExtendedCard(trial, answer);
    else
      trial.expectError(answer, 'Fetching the declared extended card', [
        'EXTENDED_AGENT_CARD_NOT_CONFIGURED',
      ]);
  },
};
