import { expect, it } from 'vitest';
import { looksSecret } from '#shared/headers';

it('knows the names that secrets go by, and not their look-alikes', () => {
  const secret = [
    'Authorization',
    'X-Auth',
    'api_key',
    'X-Credential',
    'X-Signature',
    'X-Session',
    'code',
    'sig',
  ];
  const plain = ['author', 'keyword', 'pageToken', 'page_token', 'Accept-Encoding', 'tenant'];
  expect([...secret, ...plain].filter(looksSecret)).toEqual(secret);
});
