import type { Feature } from '../shell/feature';
import { workspaceCommands } from './commands';

export const feature: Feature = { commands: workspaceCommands };
