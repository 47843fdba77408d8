import { Failure, type Problem } from '#shared/problem';

const certificateCauses: [RegExp, string][] = [
  [/CERT_HAS_EXPIRED|has expired/, 'has expired'],
  [/CERT_NOT_YET_VALID|not yet valid/, 'is not valid yet'],
  [/ALTNAME_INVALID|altnames/, 'was issued for another host name'],
  [/DEPTH_ZERO_SELF_SIGNED|self.signed certificate(?! in)/, 'is self-signed'],
  [
    /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)|unable to (verify|get local)|self.signed/,
    'comes from an unknown authority',
  ],
];

/** Node gives a code, and gRPC only a sentence that quotes it. Both are searched as one text. */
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
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');

  if (/ENOTFOUND|EAI_AGAIN|Name resolution failed/.test(text)) {
    const hint = 'Check the spelling, and whether the name needs a VPN or a private network.';
    return { code: 'dns', message: `The name ${hostname} was not found.`, hint };
  }
  if (/ECONNREFUSED/.test(text)) {
    const hint = 'Check that the server is running, and that the port is right.';
    return { code: 'refused', message: `Port ${port} on ${hostname} refused the connection.`, hint };
  }
  if (/EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL|ETIMEDOUT|UND_ERR_CONNECT_TIMEOUT/.test(text)) {
    const hint = 'Check the address, and whether a firewall or a VPN stands between.';
    return { code: 'unreachable', message: `No connection to ${host} could be made.`, hint };
  }
  const cause = certificateCauses.find(([pattern]) => pattern.test(text))?.[1];
  if (cause) {
    const hint = 'If you trust this server, skip TLS verification for this agent.';
    return { code: 'tls', message: `The certificate of ${host} ${cause}.`, hint };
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
  if (/UND_ERR_INVALID_ARG|UND_ERR_NOT_SUPPORTED|Metadata (key|string value)/.test(text)) {
    return { code: 'invalid-input', message: `The request to ${host} cannot be sent: ${detail}.` };
  }
  return { code: 'reset', message: `${host} closed the connection before its reply was complete.` };
}
