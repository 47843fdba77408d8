import type { RequestHandler } from 'express';
import { isLoopbackHost, parseUrl } from '#shared/url';

function isLoopbackOrigin(origin: string): boolean {
  return isLoopbackHost(parseUrl(origin)?.hostname ?? '');
}

/**
 * A web page that the user visits can post to this port, or point its own name at 127.0.0.1 and read the
 * replies. Through a push config it could then reach other local servers. Browsers give both away: the
 * first in Origin, the second in Host. They cannot speak plain-text HTTP/2, so gRPC needs no guard.
 */
export function browserGuard(loopbackOnly: boolean): RequestHandler {
  return (request, response, next) => {
    const { origin, host = '' } = request.headers;
    const refuse = (reason: string) => response.status(403).type('text').send(reason);
    if (origin !== undefined && !isLoopbackOrigin(origin)) {
      refuse('This agent does not answer web pages from other sites.');
    } else if (loopbackOnly && !isLoopbackOrigin(`http://${host}`)) {
      refuse('This agent listens on loopback. Call it as 127.0.0.1 or localhost.');
    } else {
      next();
    }
  };
}
