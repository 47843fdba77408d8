import { basename } from 'node:path';
import { Command, CommanderError } from 'commander';
import { toProblem } from '#shared/problem';
import { version } from '../../package.json';
import { reportFailure } from './output';

/** Each file defines one command. Only the one that was named is loaded, which keeps the start quick. */
const files = import.meta.glob<{ command: Command }>('./commands/*.ts');
const commands = Object.fromEntries(
  Object.entries(files).map(([path, load]) => [basename(path, '.ts'), load]),
);

async function main(args: string[]): Promise<void> {
  const program = new Command('a2a-loupe')
    .description('Inspect A2A agents. With no command, opens the desktop app.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .option('--workspace <file>', 'open this workspace')
    .action(async (options: { workspace?: string }) => (await import('./launch')).launch(options));

  const named = Object.entries(commands).filter(([name]) => name === args[0]);
  for (const [, load] of named.length > 0 || args.length === 0 ? named : Object.entries(commands)) {
    const { command } = await load();
    for (const each of [command, ...command.commands]) each.exitOverride();
    program.addCommand(command);
  }
  const [first = '-'] = args;
  if (!first.startsWith('-') && named.length === 0) {
    program.error(`error: unknown command '${first}'. The commands are ${Object.keys(commands).join(', ')}.`);
  }
  await program.parseAsync(args, { from: 'user' });
}

// A reader such as `head` may go away before the answer ends.
process.stdout.on('error', () => process.exit());

/** Read from the raw words, because the failure may be that they could not be parsed. */
function wantsJson(args: string[]): boolean {
  const words = args.map((word, index) => (word === '--format' ? `--format=${args[index + 1]}` : word));
  return words.some((word) => /^--(format=)?json$/i.test(word));
}

const args = process.argv.slice(2);
main(args).catch((error) => {
  const json = wantsJson(args);
  if (!(error instanceof CommanderError)) return reportFailure(toProblem(error), { json });
  if (error.exitCode === 0) return;
  // Commander has written the message to standard error.
  if (json)
    reportFailure({ code: 'invalid-input', message: error.message.replace(/^error: /, '') }, { json });
  process.exitCode = 2;
});
