import { existsSync, writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { withFile } from '#main/files';
import { exportWorkspace } from '#main/portable/export';
import { isExportFile } from '#main/workspace/file';
import { fail } from '#shared/problem';
import { exitCodes, printJson } from '../output';
import { withWorkspace } from '../services';

async function exportTo(path: string | undefined, options: { workspace?: string }): Promise<void> {
  const { text, isPartial } = await withWorkspace(options, async (services) => ({
    text: await exportWorkspace(services),
    isPartial: services.context.workspace.db.damage.notice !== undefined,
  }));
  if (isPartial) process.exitCode = exitCodes.no;
  if (path === undefined || path === '-') return printJson(JSON.parse(text));
  if (existsSync(path) && !isExportFile(path))
    fail('invalid-input', `${path} exists and is not JSON, so it was left as it is.`, 'Name another file.');
  // The earlier export may hold the only sound copy of what is damaged.
  if (existsSync(path) && isPartial)
    fail('workspace', `This export is incomplete, so ${path} was left as it is.`, 'Name a new file.');
  withFile('write', path, () => writeFileSync(path, text));
}

export const command = new Command('export')
  .description('Write the agents, baselines, waivers, scenarios and variables as JSON, without any secret.')
  .argument('[file]', 'where to write it (default: standard output)')
  .option('--workspace <file>', 'the workspace to export')
  .action(exportTo);
