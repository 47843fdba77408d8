import type Conf from 'conf';
import type { Theme } from '#shared/api/app';
import type { NetworkPreferences } from './network-settings';

/** Only what may be lost without harm: the file has no lock, so two processes can overwrite each other. */
export interface Preferences {
  theme: Theme;
  /** Workspace paths, latest first. */
  recent: string[];
  network?: NetworkPreferences;
  window?: { x?: number; y?: number; width: number; height: number; maximized: boolean };
}

/** electron-store extends Conf, and both keep the same file. */
export type PreferenceStore = Conf<Preferences>;

export function preferenceOptions(dataDir: string) {
  const defaults: Preferences = { theme: 'system', recent: [] };
  return { cwd: dataDir, defaults, clearInvalidConfig: true };
}
