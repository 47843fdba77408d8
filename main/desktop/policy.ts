import { type Session, shell, type WebContents } from 'electron';
import { webLinksOnly } from '#main/web/links';
import { pageUrl } from './scheme';

export const openLink = webLinksOnly((url) => shell.openExternal(url));

/** Electron grants every permission unless told otherwise. */
export function confineSession(session: Session): void {
  const allowed = (permission: string) => permission === 'clipboard-sanitized-write';
  session.setPermissionCheckHandler((_contents, permission) => allowed(permission));
  session.setPermissionRequestHandler((_contents, permission, answer) => answer(allowed(permission)));

  // The page saves what it already holds. Anything else would be a request that bypasses main/net.
  session.on('will-download', (event, item) => {
    if (!item.getURL().startsWith('blob:')) event.preventDefault();
  });

  // The spell checker would download its dictionaries from Google.
  session.setSpellCheckerLanguages([]);
  session.setSpellCheckerEnabled(false);
}

/** The window holds the bridge, so it only ever shows our page. Links go to the user's browser. */
export function confinePage(contents: WebContents): void {
  contents.on('will-frame-navigate', (event) => {
    // The page may reload itself, after a crash of its own or a change in development.
    if (event.url !== pageUrl) event.preventDefault();
  });
  contents.setWindowOpenHandler(({ url }) => {
    openLink(url).catch((error: Error) => console.error(error.message));
    return { action: 'deny' };
  });
}
