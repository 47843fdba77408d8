import { readFileWithin } from '#main/files';
import { gatewayCard, plainCard } from '#main/mock/card';
import { checkSettings, type MockDefinition, readScript } from '#main/mock/definition';
import { demoBehaviour } from '#main/mock/demo';
import { Mocks } from '#main/mock/mocks';
import { readRecording } from '#main/mock/replies/recording';
import { cardOfAgent } from '#main/mock/source';
import type { Services } from '#main/services';
import type { MockNacos } from '#shared/api/mocks';
import type { JsonObject } from '#shared/json';
import { limits } from '#shared/limits';
import { Failure, fail, toProblem } from '#shared/problem';
import { withFault } from './mock-faults';
import { type ConnectionOptions, connectionFor, draftOf } from './nacos-connection';
import { lookUp, savedAgent, type TargetOptions } from './target';

export interface MockOptions extends TargetOptions, ConnectionOptions {
  port?: number;
  host?: string;
  card?: string;
  gateway?: boolean;
  saved?: string;
  reply?: string;
  replies?: string;
  replay?: string | true;
  atOnce?: boolean;
  fault?: string[];
  anyCredential?: boolean;
  interactive?: boolean;
  quiet?: boolean;
  nacos?: string;
  register?: MockNacos['register'];
  service?: string;
  ip?: string;
  config?: string;
}

function savedMock(services: Services, name: string, { workspace }: MockOptions): MockDefinition {
  if (!workspace) fail('invalid-input', '--saved needs the --workspace that holds the mock.');
  const mocks = services.use(Mocks);
  const all = mocks.list();
  const named = all.filter((mock) => mock.name.toLowerCase() === name.trim().toLowerCase());
  const [only] = named;
  if (only && named.length === 1) return mocks.definition(only.id);
  if (only) fail('invalid-input', `${named.length} mocks are named "${name}".`, 'Rename one in the window.');
  const known = all.map((mock) => mock.name).join(', ');
  return fail(
    'invalid-input',
    `No mock in ${workspace} is named "${name}".`,
    known ? `It has ${known}.` : undefined,
  );
}

/** A saved agent's card is read from the workspace, so that its mock needs no network. */
async function cardOf(services: Services, target: string, options: MockOptions): Promise<JsonObject> {
  const agentId = savedAgent(services, target);
  if (agentId) return cardOfAgent(services, agentId);
  const { arrival, problem } = await lookUp(services, target, options);
  const parsed = arrival?.document?.parsed;
  if (problem || !parsed?.ok)
    throw new Failure(problem ?? toProblem('The lookup gave no card and no cause.'));
  return parsed.json;
}

function recordingOf(services: Services, { card = '', replay }: MockOptions) {
  const { workspace } = services.context;
  const agentId =
    savedAgent(services, card) ??
    fail(
      'invalid-input',
      '--replay needs a saved agent.',
      'Give --workspace FILE, and its name with --card.',
    );
  const { items } = workspace.chat.conversations(agentId, 0, -1);
  const words = replay === true ? '' : String(replay).trim().toLowerCase();
  const conversation = items.find(({ title }) => title.toLowerCase().includes(words));
  if (conversation) return readRecording(workspace, conversation.id);
  if (items.length === 0) fail('invalid-input', `${card} has no conversation in this workspace.`);
  const latest = items.slice(0, 5).map(({ title }) => `"${title}"`);
  return fail(
    'invalid-input',
    `No conversation has "${replay}" in its title.`,
    `The latest are ${latest.join(', ')}.`,
  );
}

async function nacosOf(services: Services, options: MockOptions): Promise<MockNacos | undefined> {
  const { nacos, register, service, ip, config, namespace, group } = options;
  if (!nacos) {
    if (register || service || ip || config) fail('invalid-input', 'Give the address of Nacos with --nacos.');
    return undefined;
  }
  const registryId = await connectionFor(services, draftOf(nacos, options));
  // With no config to read, the point of naming Nacos is to register there.
  const usual = service || !config ? 'service' : undefined;
  return { registryId, namespace, group, register: register ?? usual, service, ip, config };
}

/** A saved mock, or else a card, or else the demo agent; and then whatever the other options change. */
export async function definitionOf(services: Services, options: MockOptions): Promise<MockDefinition> {
  const saved = options.saved === undefined ? undefined : savedMock(services, options.saved, options);
  const script = options.replies
    ? readScript(readFileWithin(options.replies, limits.cardBytes).toString(), options.replies)
    : {};
  const recording = options.replay ? await recordingOf(services, options) : saved?.recording;
  const ownCard = options.gateway ? gatewayCard('Mock gateway') : (script.card ?? saved?.card);
  const card = options.card === undefined ? ownCard : await cardOf(services, options.card, options);
  const replies = [
    ...(script.replies ?? saved?.settings.replies ?? []),
    ...(options.reply ? [{ text: options.reply }] : []),
  ];
  const given = {
    port: options.port,
    host: options.host,
    atOnce: options.atOnce,
    anyCredential: options.anyCredential,
    nacos: await nacosOf(services, options),
  };
  const isDemo = !card && replies.length === 0 && !options.config;
  const settings = checkSettings({
    name: isDemo ? 'The demo agent' : 'The mock',
    ...saved?.settings,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
    replies,
    faults: (options.fault ?? []).reduce(withFault, script.faults ?? saved?.settings.faults ?? {}),
  });
  return isDemo
    ? { settings, ...demoBehaviour }
    : { settings, card: card ?? plainCard('Mock agent'), recording };
}
