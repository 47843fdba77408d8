import { app, protocol } from 'electron';
import { createSite } from '#main/web/site';

const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;

/** Under `file://` the page could read any file, and would have no origin to hold a policy to. */
export const pageUrl = `${devServer ?? 'app://loupe'}/`;

/** Must run before Electron is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: 'app', privileges: { standard: true, secure: true } }]);
}

export function serveRenderer(rendererDir: string): void {
  const site = createSite(rendererDir);
  protocol.handle('app', (request) => site.fetch(request));
}
