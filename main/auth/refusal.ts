import type { HeaderList } from '#shared/api/traffic';
import { excerpt } from '#shared/format';

/** What a 401 or a 403 leaves the user asking: what went out, and what was wanted. */
export function refusalHint(sent: string[], headers: HeaderList): string {
  const challenges = headers.filter(([name]) => /^www-authenticate$/i.test(name)).map(([, value]) => value);
  return [
    sent.length > 0 ? `Sent: ${sent.join(', ')}.` : 'No credentials were sent.',
    challenges.length > 0 ? `It asks for: ${excerpt(challenges.join(', '), 400)}` : 'It names no challenge.',
  ].join(' ');
}
