import { demoCard, respond } from './demo-agent/skills';
import { TurnExecutor } from './executor';
import type { ListenOptions } from './listen';
import { type RunningAgent, serveAgent } from './server';

export function startDemoAgent(options: ListenOptions = {}): Promise<RunningAgent> {
  return serveAgent(demoCard, new TurnExecutor(respond), options);
}
