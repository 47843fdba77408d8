import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Arrival, Lookup } from '#main/agents/lookup';
import { checkSize, readFileWithin } from '#main/files';
import type { Services } from '#main/services';
import type { AgentSettings, Attempt } from '#shared/api/agents';
import { clearTextWarning } from '#shared/credentials';
import { limits } from '#shared/limits';
import { fail, type Problem } from '#shared/problem';
import { hasScheme } from '#shared/url';
import { type NetworkFlags, withNetworkOptions } from './network-options';
import { collect, seconds } from './options';
import { reportFailure, tell } from './output';
import { readHeaders } from './secrets';

export interface TargetOptions extends NetworkFlags {
  workspace?: string;
  cardHeader?: string[];
  cardTimeout?: number;
  insecure?: boolean;
  json?: boolean;
}

export const targetHelp = "a URL, a file, - for standard input, or with --workspace a saved agent's name";

export function withTargetOptions(command: Command): Command {
  return withNetworkOptions(command)
    .option('--workspace <file>', 'find saved agents in this workspace, and record there')
    .option(
      '--card-header <header>',
      "'Name: value' or 'Name: env:VARIABLE', sent when fetching the card; repeatable",
      collect,
    )
    .option('--card-timeout <seconds>', 'how long a card may take (default: 10)', seconds)
    .option('--insecure', 'skip TLS verification')
    .option('--json', 'print the result as JSON');
}

/** The settings that these options change for this command alone. */
export function settingsOf({ insecure, cardTimeout }: TargetOptions): AgentSettings {
  return {
    ...(insecure && { skipTlsVerification: true }),
    ...(cardTimeout && { cardTimeoutSeconds: cardTimeout }),
  };
}

export async function readStandardInput(): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of process.stdin) {
    size += piece.length;
    checkSize('The input', size, limits.cardBytes);
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

/** `card.json` and `./cards/a` are files even when they are missing, and `host/card.json` is not. */
export function isFile(target: string): boolean {
  if (target.trim() === '' || hasScheme(target)) return false;
  const [first = ''] = target.split(/[/\\]/);
  return (
    existsSync(target) || /^(\.*|~|[a-z]:|.*\.json)$/i.test(first) || (first !== target && existsSync(first))
  );
}

/** With a workspace, such a target is a saved agent's name and never a host. */
export function isBareWord(target: string): boolean {
  return /^[^./:]+$/.test(target) && target !== 'localhost';
}

export function savedAgent({ context }: Services, target: string): string | undefined {
  const named = context.workspace.agents.named(target.trim());
  if (named.length > 1) {
    const sources = named.map(({ source }) => ('url' in source ? source.url : source.kind)).join(', ');
    fail(
      'invalid-input',
      `${named.length} saved agents are named "${target}": ${sources}.`,
      'Give its URL, or rename one.',
    );
  }
  return named[0]?.id;
}

/** Finds the card that a TARGET names, and saves nothing. */
export async function lookUp(services: Services, target: string, options: TargetOptions): Promise<Lookup> {
  const { intake } = services;
  if (target === '-') return intake.fromBytes({ kind: 'pasted' }, await readStandardInput());
  if (isFile(target)) {
    return intake.fromBytes(
      { kind: 'file', name: resolve(target) },
      readFileWithin(target, limits.cardBytes),
    );
  }
  if (options.workspace && isBareWord(target)) {
    fail(
      'no-card',
      `No agent in ${options.workspace} is named "${target}".`,
      `For a host, write http://${target}.`,
    );
  }
  const warning = options.cardHeader && clearTextWarning(target);
  if (warning) tell(`warning: ${warning}`);
  return intake.fromUrl(target, {
    cardHeaders: readHeaders(options.cardHeader),
    settings: settingsOf(options),
  });
}

/** Options such as --insecure hold for this command, and must not become the agent's settings. */
export async function saveArrival({ intake }: Services, arrival: Arrival): Promise<string> {
  return (await intake.save({ ...arrival, settings: undefined })).agentId;
}

export interface Resolution {
  agentId?: string;
  attempts: Attempt[];
  problem?: Problem;
}

/** The saved agent that a TARGET names. One that is found anew is saved first. */
export async function resolveAgent(
  services: Services,
  target: string,
  options: TargetOptions,
): Promise<Resolution> {
  const saved = savedAgent(services, target);
  if (saved) {
    await services.intake.ensureCard(saved);
    return { agentId: saved, attempts: [] };
  }
  const { attempts, arrival, problem } = await lookUp(services, target, options);
  if (problem || !arrival) return { attempts, problem };
  const agentId = await saveArrival(services, arrival);
  return { agentId, attempts };
}

export function attemptsJson(attempts: Attempt[]): object[] {
  return attempts.map(({ url, status, outcome, detail }) => ({ url, status, outcome, detail }));
}

export function tellAttempts(attempts: Attempt[]): void {
  for (const { url, status, detail } of attempts) tell(`${status ?? '---'}  ${url}  ${detail}`);
}

export function reportMiss({ attempts, problem }: Resolution, { json }: TargetOptions): void {
  if (!json) tellAttempts(attempts);
  const cause = problem ?? { code: 'no-card', message: 'No card was found.' };
  reportFailure(cause, { json, arrived: { attempts: attemptsJson(attempts) } });
}
