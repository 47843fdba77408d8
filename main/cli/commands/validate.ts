import { Command } from 'commander';
import type { Result } from '#main/checks/report/model';
import { validationReport } from '#main/checks/results';
import type { KeyAccess, KeySetReader } from '#main/checks/signatures';
import type { Services } from '#main/services';
import { decodeCard } from '#shared/card/parse';
import { fail } from '#shared/problem';
import { isWebUrl } from '#shared/url';
import { collect } from '../options';
import { tellProgress } from '../output';
import { printReport, type ReportOptions, withReportOptions } from '../report';
import { readHeaders } from '../secrets';
import { withTargets } from '../services';
import { settingsOf, withTargetOptions } from '../target';
import { readLocal, readTargets, type Target, withTargetSet } from '../target-set';
import { allSaved, remoteValidator, type ValidationOptions, validateLocal } from '../validation';

interface Options extends ValidationOptions, ReportOptions {
  targets?: string;
  key?: string[];
  fetchKeys?: boolean;
}

/** A key that cannot be read stops the command before any card is judged. */
async function keyAccess({ key = [], fetchKeys }: Options, readKeySet?: KeySetReader): Promise<KeyAccess> {
  const keys: string[] = [];
  for (const source of key) {
    const text =
      readKeySet && isWebUrl(source) ? await readKeySet(source) : decodeCard(await readLocal(source));
    (await import('#shared/card/signature-keys')).readKeys(text);
    keys.push(text);
  }
  return { keys, readKeySet, anywhere: fetchKeys };
}

async function validateFiles(targets: Target[], options: Options): Promise<Result[]> {
  const access = await keyAccess(options);
  const results: Result[] = [];
  for (const target of targets) results.push(await validateLocal(target, access));
  return results;
}

function lazyKeySetReader({ context }: Services, options: Options): KeySetReader {
  let reader: Promise<KeySetReader> | undefined;
  const load = async () => {
    const { keySetReader } = await import('#main/checks/signatures');
    const { networkOptionsOf } = await import('#main/agents/card-access');
    return keySetReader(context.net, { network: networkOptionsOf(settingsOf(options)) });
  };
  return async (url) => {
    reader ??= load();
    return (await reader)(url);
  };
}

async function validateAny(services: Services, targets: Target[], options: Options): Promise<Result[]> {
  const { perHost } = await import('#main/checks/per-host');
  const access = await keyAccess(options, lazyKeySetReader(services, options));
  const validateOne = await remoteValidator(services, access, options);
  const all: (Target & { address?: string })[] =
    targets.length > 0 ? targets : await allSaved(services, options);
  const pace = perHost();
  let done = 0;
  const step = async (listed: Target) => {
    const result = await validateOne(listed);
    done++;
    tellProgress(done, all.length);
    return result;
  };
  return Promise.all(
    all.map((each) => pace(each.local ? '' : (each.address ?? each.target), () => step(each))),
  );
}

async function validate(typed: string[], options: Options): Promise<void> {
  const targets = await readTargets(typed, options.targets);
  if (targets.length === 0 && !options.workspace)
    fail('invalid-input', 'There is nothing to validate.', 'Give a target, --targets or --workspace.');
  const named = targets.map(({ target }) => target);
  // A malformed header is wrong usage, not the failure of each target.
  readHeaders(options.cardHeader);
  const needsServices =
    options.workspace ||
    options.fetchKeys ||
    options.key?.some(isWebUrl) ||
    targets.some(({ local, problem }) => !local && !problem);
  const results = needsServices
    ? await withTargets(named, options, (services) => validateAny(services, targets, options))
    : await validateFiles(targets, options);
  await printReport(validationReport(results, options.failOn ?? 'error', Date.now()), options);
}

export const command = withReportOptions(withTargetOptions(withTargetSet(new Command('validate'))))
  .description('Judge cards by the rules of their own A2A version.')
  .option('--key <file or url>', 'cards must be signed with this public key or key set; repeatable', collect)
  .option('--fetch-keys', 'fetch the key set that a signature names, wherever it is')
  .option('--refresh', "fetch a saved agent's card again first")
  .action(validate);
