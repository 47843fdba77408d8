import { existsSync } from 'node:fs';
import type { ServiceParts, Services } from '#main/services';
import { fail, messageOf } from '#shared/problem';
import { networkOf } from './network-options';
import { tell } from './output';
import { needsSavedAgents, refuseMissingWorkspace } from './saved';
import type { TargetOptions } from './target';

/** The same services as the window's. With no `--workspace`, over one that is gone when the command ends. */
export async function withServices<Result>(
  { workspace, ...flags }: TargetOptions,
  work: (services: Services) => Promise<Result>,
  parts: Partial<ServiceParts> = {},
): Promise<Result> {
  // Loaded here, so that a command which reads only files never pays for them.
  const [{ createServices }, { Workspace }, { memoryKeychain, systemKeychain }] = await Promise.all([
    import('#main/services'),
    import('#main/workspace/workspace'),
    import('#main/auth/keychain'),
  ]);
  const network = await networkOf(flags);
  const isNew = workspace !== undefined && !existsSync(workspace);
  const opened = workspace ? Workspace.openOrCreate(workspace) : Workspace.scratch();
  // Otherwise a mistyped name would look like a workspace that has lost its agents.
  if (isNew && !opened.exportPath) tell(`note: ${workspace} did not exist, and has been created.`);
  const unstored = opened.exportPath ? 'An export is only read.' : 'Nothing is stored without --workspace.';
  const services = createServices({
    network,
    workspace: opened,
    keychain: workspace && !opened.exportPath ? systemKeychain() : memoryKeychain(unstored),
    recordsTraffic: workspace !== undefined,
    emit: () => {},
    ...parts,
  });
  try {
    if (workspace && opened.exportPath) {
      const { importFile } = await import('#main/portable/import');
      for (const note of (await importFile(services, workspace)).notes) tell(`warning: ${note}`);
    }
    await services.chat.recover().catch((error) => {
      tell(`warning: Interrupted messages could not be recovered. ${messageOf(error)}`);
    });
    return await work(services);
  } finally {
    if (opened.db.damage.notice) tell(`warning: ${opened.db.damage.notice}`);
    await services.close();
  }
}

/** For a command that is given agents. It creates no workspace in which to look for a saved one. */
export function withTargets<Result>(
  targets: string[],
  options: TargetOptions,
  work: (services: Services) => Promise<Result>,
  parts?: Partial<ServiceParts>,
): Promise<Result> {
  if (options.workspace && needsSavedAgents(targets, options)) refuseMissingWorkspace(options);
  return withServices(options, work, parts);
}

/** For a command that has nothing to work on without a workspace, and so never creates one. */
export function withWorkspace<Result>(
  options: TargetOptions,
  work: (services: Services) => Promise<Result>,
): Promise<Result> {
  const { workspace } = options;
  if (!workspace) fail('invalid-input', 'This command needs a workspace.', 'Add --workspace FILE.');
  refuseMissingWorkspace(options);
  return withServices(options, work);
}
