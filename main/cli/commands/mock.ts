import { once } from 'node:events';
import { Command } from 'commander';
import { port } from '../options';
import { print, tell } from '../output';

async function mock(options: { port?: number }): Promise<void> {
  const { startDemoAgent } = await import('#main/mock/demo');
  const agent = await startDemoAgent(options);
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  print(`${agent.url}\n`);
  tell('The demo agent is running. Press Ctrl+C to stop it.');
  await stopped;
  await agent.close();
}

export const command = new Command('mock')
  .description('Run the demo agent. The first line of output is its URL.')
  .option('--port <number>', 'the port (default: a free one)', port)
  .action(mock);
