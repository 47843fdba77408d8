import type { A2ARequestHandler } from '@a2a-js/sdk/server';
import { jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express, { type Express } from 'express';
import { limits } from '#shared/limits';
import { browserGuard } from './browser-guard';
import { cardRoute, type MockCard, paths } from './card';
import { settleVersion } from './version';

export function httpApp(
  card: MockCard,
  requestHandler: A2ARequestHandler,
  { loopbackOnly }: { loopbackOnly: boolean },
): Express {
  const sdk = { requestHandler, userBuilder: UserBuilder.noAuthentication, legacyCompat: { enabled: true } };
  const readBody = express.json({ limit: limits.frameBytes, type: ['application/json', '+json'] });
  const app = express().disable('x-powered-by');
  app.use(browserGuard(loopbackOnly), settleVersion);
  app.get(paths.card, cardRoute(card));
  app.use(paths.jsonRpc, readBody, jsonRpcHandler(sdk));
  app.use(paths.rest, readBody, restHandler(sdk));
  return app;
}
