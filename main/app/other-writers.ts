import type { Context } from '#main/context';
import type { Topic } from '#shared/api/index';

const lookEveryMs = 1000;

/** All that the file holds, since SQLite does not say what was written. */
export const storedTopics: Topic[] = [
  'elsewhere',
  'app',
  'agents',
  'conversations',
  'turns',
  'traffic',
  'auth',
  'registries',
  'scan',
  'tasks',
  'push',
  'mocks',
  'teams',
  'checks',
  'scenarios',
];

/** Tells the window when another process, such as a command, has written to its workspace. Returns how to stop. */
export function watchOtherWriters({ workspace, changed }: Context): () => void {
  const read = () => workspace.db.number('PRAGMA data_version');
  let known = read();
  const timer = setInterval(() => {
    try {
      const version = read();
      if (version !== known) changed(...storedTopics);
      known = version;
    } catch {
      // A file that cannot be read is reported by the next call that needs it.
    }
  }, lookEveryMs).unref();
  return () => clearInterval(timer);
}
