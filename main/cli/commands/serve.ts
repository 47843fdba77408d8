import { Command } from 'commander';
import { port } from '../options';

export const command = new Command('serve')
  .description('Serve the same interface to a browser. The first line of output holds its URL.')
  .option('--port <number>', 'the port (default: a free one)', port)
  .option('--no-open', 'do not open a browser')
  .option('--all-interfaces', 'listen beyond loopback, as a container must')
  .option('--workspace <file>', 'open this workspace')
  .action(async (options) => (await import('../serve')).serve(options));
