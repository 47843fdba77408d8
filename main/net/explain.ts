import type { Certificate } from '#shared/api/traffic';
import { excerpt } from '#shared/format';
import { Failure, type Problem } from '#shared/problem';
import { type Established, portOf } from './request';

const trustHint = {
  hint: 'Trust its CA file, or skip TLS verification for this agent.',
  cliHint: 'Trust its CA with --ca FILE, or skip verification with --insecure.',
};
const skipHint = {
  hint: 'If you trust this server, skip TLS verification for this agent.',
  cliHint: 'If you trust this server, skip verification with --insecure.',
};

/** Why a chain was refused, from OpenSSL's code for it. */
export function certificateProblem(code: string, { host }: URL, chain: Certificate[]): Problem {
  const [own] = chain;
  const issuer = excerpt(chain.at(-1)?.issuer ?? '', 200);
  const causes: [RegExp, string, typeof skipHint][] = [
    [/HAS_EXPIRED/, `has expired. It was issued by ${issuer}`, skipHint],
    [/NOT_YET_VALID/, `is not valid yet. It was issued by ${issuer}`, skipHint],
    [
      /ALTNAME/,
      `was issued for another host name: ${excerpt(own?.altNames ?? own?.subject ?? '', 200)}`,
      skipHint,
    ],
    [/DEPTH_ZERO/, `is self-signed, by ${issuer}`, trustHint],
    [/SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/, `comes from an unknown authority: ${issuer}`, trustHint],
  ];
  const [, cause = `from ${issuer} was refused (${code})`, hint = skipHint] =
    causes.find(([pattern]) => pattern.test(code)) ?? [];
  return { code: 'tls', message: `The certificate of ${host} ${cause}.`, ...hint };
}

function clientCertificateProblem({ host }: URL): Problem {
  const hint = 'Add one in the network settings or the Auth tab.';
  const cliHint = 'Give one with --cert FILE, and --cert-key FILE if the key is apart.';
  return { code: 'tls', message: `${host} wants a client certificate that it trusts.`, hint, cliHint };
}

/** For a connection that broke before any response: a certificate that it lacked is then the cause. */
export function unanswered(error: unknown, url: URL, connection: Established | undefined): unknown {
  return connection?.lacksCertificate ? new Failure(clientCertificateProblem(url)) : error;
}

/** An error's code, name and message, to be searched as one text. */
function describe(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(describe).join(' ');
  if (!(error instanceof Error)) return String(error);
  return `${'code' in error ? error.code : ''} ${error.name} ${error.message}`;
}

/** Turns a transport's error into its cause and the next step. */
export function explain(error: unknown, url: URL): Problem {
  if (error instanceof Failure) return error.problem;
  const text = describe(error);
  const detail = error instanceof Error ? error.message : text;
  const { host, hostname } = url;
  const port = portOf(url);

  if (/ENOTFOUND|EAI_AGAIN/.test(text)) {
    const hint = 'Check the spelling, and whether the name needs a VPN or a private network.';
    return { code: 'dns', message: `The name ${hostname} was not found.`, hint };
  }
  if (/ECONNREFUSED/.test(text)) {
    const hint = 'Check that the server is running, and that the port is right.';
    return { code: 'refused', message: `Port ${port} on ${hostname} refused the connection.`, hint };
  }
  if (/EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL|ETIMEDOUT/.test(text)) {
    const hint = 'Check the address, and whether a firewall or a VPN stands between.';
    return { code: 'unreachable', message: `No connection to ${host} could be made.`, hint };
  }
  if (/alert.(certificate.(required|unknown|expired)|bad.certificate|unknown.ca)/i.test(text)) {
    return clientCertificateProblem(url);
  }
  if (/WRONG_VERSION_NUMBER|wrong version number|PACKET_LENGTH_TOO_LONG|packet length too long/.test(text)) {
    return { code: 'not-tls', message: `${host} does not speak TLS.`, hint: `Try http://${host}.` };
  }
  if (/ERR_SSL|ERR_TLS|EPROTO\b|SSL routines/.test(text)) {
    const reason = /SSL routines:[^:]*:([^:]+)/.exec(text)?.[1] ?? detail;
    return { code: 'tls', message: `The TLS handshake with ${host} failed: ${reason}.` };
  }
  if (/Z_[A-Z]+_ERROR|ERR__ERROR_|BROTLI/.test(text)) {
    return {
      code: 'bad-reply',
      message: `The reply from ${host} is not compressed the way its header says.`,
    };
  }
  if (/HTTPParserError|Protocol error|HEADERS_OVERFLOW/.test(text) && !/Invalid EOF state/.test(text)) {
    const hint = 'The port may belong to another binding, or want https://.';
    return { code: 'bad-reply', message: `${host} answered in another protocol (${detail}).`, hint };
  }
  if (
    /UND_ERR_INVALID_ARG|UND_ERR_NOT_SUPPORTED|INVALID_HTTP_TOKEN|HTTP2_(INVALID_(CONNECTION_|PSEUDO)HEADER|HEADER_SINGLE)/.test(
      text,
    )
  ) {
    return { code: 'invalid-input', message: `The request to ${host} cannot be sent: ${detail}.` };
  }
  return { code: 'reset', message: `${host} closed the connection before its reply was complete.` };
}
