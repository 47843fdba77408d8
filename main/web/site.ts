import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';

const contentSecurityPolicy = [
  "default-src 'none'",
  "script-src 'self'",
  // CodeMirror and Radix inject their styles.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  'img-src data: blob:',
  'media-src data: blob:',
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** The built renderer under its security policy. The web host and the desktop app both serve this. */
export function createSite(rendererDir: string): Hono {
  return new Hono()
    .use((context, next) => {
      context.header('Content-Security-Policy', contentSecurityPolicy);
      context.header('X-Content-Type-Options', 'nosniff');
      context.header('X-DNS-Prefetch-Control', 'off');
      // The web host's address holds its token.
      context.header('Referrer-Policy', 'no-referrer');
      return next();
    })
    .get('*', serveStatic({ root: rendererDir }));
}
