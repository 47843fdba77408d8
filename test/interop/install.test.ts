import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe } from 'vitest';
import { root } from '../e2e/support/host-process.js';
import { run, scratchFolder, testCommand } from './installed';

const install = ['install', '--prefer-offline', '--no-audit', '--no-fund'];

describe('installed globally from `npm pack`', () => {
  const folder = scratchFolder();
  beforeAll(async () => {
    const { stdout } = await run('npm', ['pack', '--pack-destination', folder], { cwd: root });
    const tarball = join(folder, stdout.trim().split('\n').at(-1));
    await run('npm', [...install, '--global', '--prefix', folder, tarball], { cwd: folder });
  });
  testCommand(join(folder, 'bin/a2a-loupe'));
});

describe('installed in a project from a git URL', () => {
  const folder = scratchFolder();
  const [repository, project] = [join(folder, 'repository'), join(folder, 'project')];
  beforeAll(async () => {
    await commitWorkingTree(repository);
    mkdirSync(project);
    await run('npm', ['init', '--yes'], { cwd: project });
    await run('npm', [...install, `git+${pathToFileURL(repository)}`], { cwd: project });
  });
  testCommand(join(project, 'node_modules/.bin/a2a-loupe'));
});

/** npm clones, so changes that are not committed yet would otherwise go untested. */
async function commitWorkingTree(repository) {
  const { stdout } = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: root,
  });
  for (const file of stdout.split('\0')) {
    if (file && existsSync(join(root, file))) cpSync(join(root, file), join(repository, file));
  }
  const git = (...args) =>
    run('git', ['-c', 'user.name=test', '-c', 'user.email=', ...args], { cwd: repository });
  await git('init');
  await git('add', '--all');
  await git('commit', '--quiet', '--no-gpg-sign', '--message', 'The working tree');
}
