import { demoCard, respond } from './demo-agent/skills';
import { type RunningAgent, type ServeOptions, serveAgent } from './server';

export const demoBehaviour = { card: demoCard, respond };

export function startDemoAgent(options: ServeOptions = {}): Promise<RunningAgent> {
  return serveAgent(demoBehaviour, options);
}
