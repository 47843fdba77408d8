import type { Feature } from '../shell/feature';
import { discoveryCommands } from './commands';
import { DiscoveryPage } from './discovery-page';

export const feature: Feature = {
  pages: [{ id: 'discovery', View: DiscoveryPage }],
  commands: discoveryCommands,
};
