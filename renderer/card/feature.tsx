import type { Feature } from '../shell/feature';
import { CardTab } from './card-tab';

export const feature: Feature = { agentTabs: [{ id: 'card', title: 'Card', order: 10, View: CardTab }] };
