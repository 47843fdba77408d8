import type { ResponseHead } from '../../api/traffic';
import { headerValue } from '../../headers';
import type { Problem } from '../../problem';
import { anyProtocol, type Fault, only10, pass, type ReplyRule, type Verdict } from './rule';

function judgeCertificate(head?: ResponseHead, problem?: Problem): Verdict {
  const fix =
    'Serve a current certificate for this host name, with its whole chain, from a CA that clients trust.';
  if (problem?.code === 'tls' && problem.message.startsWith('The certificate of')) {
    return { message: problem.message, fix };
  }
  if (!head?.tls) return undefined;
  const { untrusted } = head.tls;
  return untrusted
    ? { message: `The certificate passed only because verification is off: ${untrusted}`, fix }
    : pass;
}

export const tlsCertificate: ReplyRule = {
  id: 'tls-certificate',
  level: 'error',
  spec: '§7.1, §7.2',
  versions: anyProtocol,
  summary: 'The chain is trusted, in date and matches the host.',
  needs: 'the connection uses TLS',
  watch: () => ({
    head: (head) => judgeCertificate(head),
    end: ({ problem }) => judgeCertificate(undefined, problem),
  }),
  card: ({ head, problem }) => judgeCertificate(head, problem),
};

function judgeCipher({ tls }: ResponseHead): readonly Fault[] | undefined {
  if (!tls) return undefined;
  const fix = 'Offer TLS 1.3, and with TLS 1.2 only ECDHE with AES-GCM or ChaCha20.';
  if (tls.protocol === 'TLSv1.3') return pass;
  if (tls.protocol !== 'TLSv1.2')
    return [{ message: `The connection uses ${tls.protocol}, which is deprecated.`, fix }];
  const isStrong = /DHE/.test(tls.cipher) && /GCM|CHACHA|CCM/.test(tls.cipher);
  return isStrong ? pass : [{ message: `The connection uses the weak cipher ${tls.cipher}.`, fix }];
}

export const tlsModern: ReplyRule = {
  id: 'tls-modern',
  level: 'warning',
  spec: '§13.4',
  versions: anyProtocol,
  summary:
    'TLS is 1.2 or later with a strong cipher. The card also comes with HSTS, and below TLS 1.3 it gets info.',
  needs: 'the connection uses TLS',
  watch: () => ({ head: judgeCipher }),
  // Advice on the host is given once, with its card, and not again with every message.
  card({ head }) {
    if (!head?.tls) return undefined;
    const faults = [...(judgeCipher(head) ?? [])];
    if (faults.length === 0 && head.tls.protocol !== 'TLSv1.3') {
      faults.push({ level: 'info', message: 'The connection uses TLS 1.2.', fix: 'Offer TLS 1.3 too.' });
    }
    if (!/max-age="?0*[1-9]/i.test(headerValue(head.headers, 'strict-transport-security') ?? '')) {
      faults.push({
        message: 'The host does not ask for HSTS.',
        fix: 'Send Strict-Transport-Security: max-age=31536000.',
      });
    }
    return faults;
  },
};

export const cardCache: ReplyRule = {
  id: 'card-cache',
  level: 'warning',
  spec: '§8.6.1',
  versions: only10,
  summary:
    'The card comes with `max-age` and a quoted `ETag`. With those, a missing `Last-Modified` is info.',
  needs: 'a card is fetched',
  card({ head }) {
    if (!head) return undefined;
    // A 304 repeats Cache-Control (RFC 9110, 15.4.5), and shows by itself that there is an ETag.
    const revalidated = head.status === 304;
    const etag = headerValue(head.headers, 'etag');
    const hasMaxAge = head.headers.some(
      ([name, value]) => /^cache-control$/i.test(name) && /\bmax-age="?\d/i.test(value),
    );
    const missing = [!hasMaxAge && 'Cache-Control: max-age', !etag && !revalidated && 'an ETag'].filter(
      Boolean,
    );
    const faults: Fault[] = [];
    if (missing.length > 0) {
      faults.push({
        message: `The card is served without ${missing.join(' or ')}, so clients fetch it more than they need.`,
        fix: 'Send Cache-Control: max-age=300, and an ETag made from the version or a hash of the card.',
      });
    }
    if (etag && !/^(W\/)?"[^"]*"$/.test(etag)) {
      faults.push({
        message: "The card's ETag is not in quotes, so caches may drop it.",
        fix: 'Put it in double quotes.',
      });
    }
    if (faults.length > 0 || revalidated || headerValue(head.headers, 'last-modified')) return faults;
    return { level: 'info', message: 'The card is served without Last-Modified, which is optional.' };
  },
};
