import { searchTraffic } from '#main/traffic/search';
import { Workspace } from '#main/workspace/workspace';
import type { appCalls } from '#shared/api/app';
import { fail } from '#shared/problem';
import { version } from '../../../package.json';
import { openDropped } from '../dropped';
import { storedTopics } from '../other-writers';
import { readPath, withExtension } from '../session';
import type { Handlers } from './handlers';

const dayMs = 86_400_000;
const readOnlyNotice =
  'This workspace is read-only. To change it or call its agents, save a copy and open that.';

export const appHandlers: Handlers<typeof appCalls> = {
  'app.info': (_input, { context: { workspace } }, { parts: { host, preferences }, notice }) => ({
    host,
    version,
    theme: preferences.get('theme'),
    workspace: workspace.info(),
    recent: preferences.get('recent').filter((path) => path !== workspace.path),
    notice:
      [notice, workspace.db.isReadOnly && readOnlyNotice, workspace.db.damage.notice]
        .filter(Boolean)
        .join('\n') || undefined,
    canRemoveDamaged: workspace.db.damage.isRemovable,
  }),
  'app.setTheme': ({ theme }, { context }, { parts }) => {
    parts.preferences.set('theme', theme);
    context.changed('app');
  },
  'app.keychain': (_input, _services, { keychain }) => keychain.status(),
  'app.activity': (_input, { chat }) => ({ running: chat.runningCount }),
  'jobs.cancel': ({ jobId }, _services, { jobs }) => jobs.cancel(jobId),

  'workspace.pickPath': ({ purpose }, _services, { parts }) =>
    parts.pickPath?.(purpose) ?? fail('unsupported', 'Only the desktop app has file dialogs.'),
  'workspace.create': ({ path }, _services, session) =>
    session.switchTo(Workspace.create(withExtension(readPath(path)))),
  'workspace.open': async ({ path }, { context }, session) => {
    if (readPath(path) !== context.workspace.path) await session.switchTo(Workspace.open(readPath(path)));
  },
  'workspace.openDropped': async ({ name, base64 }, _services, session) => {
    const workspace = openDropped(session.parts.dataDir, name, Buffer.from(base64, 'base64'));
    await session.switchTo(workspace);
    return { path: workspace.path };
  },
  'workspace.saveCopy': ({ path }, { context }) => {
    const copy = withExtension(readPath(path));
    context.workspace.saveCopy(copy);
    return { path: copy };
  },
  'workspace.trafficBytes': (_input, { context }) => context.workspace.traffic.bytes(),
  'workspace.prune': ({ olderThanDays }, { context }) => {
    const exchanges = context.workspace.prune(context.now() - olderThanDays * dayMs);
    context.changed('traffic', 'app');
    return { exchanges };
  },
  'workspace.removeDamaged': (_input, { context }) => {
    const removed = context.workspace.removeDamaged(context.now());
    context.changed(...storedTopics);
    return removed;
  },
  'workspace.search': ({ query }, { context }) => context.workspace.index.search(query.trim()),
  'workspace.searchTraffic': ({ query, next }, { context }) =>
    searchTraffic(context.workspace.traffic, query.trim(), next),
};
