import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import type { Listed } from '#main/checks/target-list';
import { readFileWithin, withFile } from '#main/files';
import { decodeCard } from '#shared/card/parse';
import { limits } from '#shared/limits';
import { fail } from '#shared/problem';
import { isFile, readStandardInput, targetHelp } from './target';

export interface Target extends Listed {
  /** A file or standard input, which needs no request. */
  local?: boolean;
}

export function withTargetSet(command: Command): Command {
  return command
    .argument('[targets...]', `each ${targetHelp}, or a folder of cards; with none, every saved agent`)
    .option('--targets <file>', 'more targets: one a line, CSV or JSON; - for standard input');
}

/** The bytes of a file, or of standard input for `-`. */
export function readLocal(target: string): Buffer | Promise<Buffer> {
  return target === '-' ? readStandardInput() : readFileWithin(target, limits.cardBytes);
}

export function isLocal(target: string): boolean {
  return target === '-' || isFile(target);
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as a file will name the cause.
    return false;
  }
}

function expand(listed: Listed): Target[] {
  const { target, remote, problem } = listed;
  if (remote || !isLocal(target) || (problem && problem.code !== 'invalid-input')) return [listed];
  if (!isFolder(target)) return [{ target, local: true }];
  const cards = withFile('read', target, () => readdirSync(target, { withFileTypes: true }))
    // A name with a leading dot is an editor's or an archiver's leftover.
    .filter((entry) => /^[^.].*\.json$/is.test(entry.name) && !entry.isDirectory())
    .map(({ name }) => name)
    .sort();
  if (cards.length === 0)
    return [{ target, problem: { code: 'no-card', message: `${target} holds no .json file.` } }];
  const prefix = join(target, '_').slice(0, -1);
  return cards.map((name) => ({ target: prefix + name, local: true }));
}

/** The targets of a command that takes many: its arguments and its list, with each folder's cards in its place. */
export async function readTargets(typed: string[], listFile: string | undefined): Promise<Target[]> {
  if ([...typed, listFile].filter((target) => target === '-').length > 1)
    fail('invalid-input', 'Standard input can be read only once.');
  const listed: Listed[] = typed.map((target) => ({ target }));
  if (listFile === undefined) return listed.flatMap(expand);
  const { readTargetList } = await import('#main/checks/target-list');
  const name = listFile === '-' ? 'The list' : listFile;
  return [...listed, ...readTargetList(name, decodeCard(await readLocal(listFile)))].flatMap(expand);
}
