import fc from 'fast-check';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { locate, positionAt } from '#shared/card/locate';
import { cardRules, staticRules } from '#shared/card/rules/catalogue';
import { validateCard } from '#shared/card/validate';
import {
  bearer,
  card01,
  card02,
  card03,
  card10,
  codeFlow,
  damagedCard,
  flow,
  iface,
  needs,
  oauth,
  pathsIn,
  runs,
  secured03,
  secured10,
  skill,
} from './cards';

const verdict = (card, context) =>
  validateCard(JSON.stringify(card, null, 2), context).map(
    ({ rule, level, pointer }) => `${rule} ${level} ${pointer}`,
  );
const at = (more) => card10({ supportedInterfaces: [iface(more)] });
const withScheme = (s, make = card10) => make({ securitySchemes: { s } });
const withExtensions = (...extensions) => card10({ capabilities: { extensions } });
const extension = { uri: 'https://example.com/ext/v1', description: 'Money' };
const signed = (header) =>
  card10({
    signatures: [{ protected: Buffer.from(JSON.stringify(header)).toString('base64url'), signature: 'AA' }],
  });
const header = { alg: 'ES256', kid: 'k', typ: 'JOSE' };
const main = { url: card03().url, transport: 'JSONRPC' };

describe('a correct card has no finding', () => {
  test.each(
    Object.entries({
      '1.0': secured10(),
      '0.3': secured03(),
      '0.2': card02(),
      '0.1': card01(),
      'the 0.3 card that the SDKs serve': card03({
        supportedInterfaces: [iface({ tenant: '' }), iface({ protocolVersion: '0.3' })],
        securitySchemes: { bearer: { ...bearer, type: 'http', scheme: 'bearer' } },
        security: [{ bearer: [] }],
        securityRequirements: [{ schemes: { bearer: {} } }],
      }),
      'gRPC at host:port': at({ url: 'agent.example.com:443', protocolBinding: 'GRPC' }),
      'a custom binding': at({
        url: 'wss://agent.example.com',
        protocolBinding: 'https://example.com/ws/v1',
      }),
      'a placeholder for a token': card10({
        description: 'Send "Authorization: Bearer <your token>", as to http://localhost:8080.',
      }),
      signed: signed(header),
    }),
  )('%s', (_name, card) => {
    expect(verdict(card)).toEqual([]);
  });
});

const causes = [
  ['card-json error ', []],
  ['card-json warning /name', card10({ name: 'Caf\uFFFD' })],
  ['card-required error /name', card10({ name: undefined })],
  ['card-required error /name', card10({ name: '' })],
  ['card-required error /name', card10({ name: undefined, Name: 'x' })],
  ['card-required error /skills/0/tags', card03({ skills: [skill('a', { tags: null })] })],
  ['card-required error /provider/url', card03({ provider: { organization: 'x' } })],
  [
    'card-required error /supportedInterfaces/0/protocolBinding',
    at({ protocolBinding: undefined, transport: 'JSONRPC' }),
  ],
  ['card-required warning /description', card02({ description: undefined })],
  ['card-types error /skills', card10({ skills: { a: skill('a') } })],
  ['card-types error /capabilities/streaming', card10({ capabilities: { streaming: 'True' } })],
  [
    'card-types error /default_input_modes',
    card10({ defaultInputModes: undefined, default_input_modes: ['text/plain'] }),
  ],
  ['card-types error /securitySchemes', secured10({ securitySchemes: [] })],
  ['card-types error /securityRequirements/0/bearer', secured10({ securityRequirements: [{ bearer: [] }] })],
  ['card-types error /iconUrl', card03({ iconUrl: null })],
  ['card-types info /iconUrl', card10({ iconUrl: null })],
  ['card-empty-list error /supportedInterfaces', card10({ supportedInterfaces: [] })],
  ['card-empty-list warning /skills', card10({ skills: [] })],
  ['card-foreign-field info /a~1b', card10({ 'a/b': 1 })],
  ['card-foreign-field info /preferredTransport', card10({ preferredTransport: 'JSONRPC' })],
  [
    'card-foreign-field warning /security',
    card10({ securitySchemes: { bearer }, security: [{ bearer: [] }] }),
  ],
  ['iface-url error /supportedInterfaces/0/url', at({ url: '/a2a' })],
  ['iface-url error /supportedInterfaces/0/url', at({ url: 'localhost:8080' })],
  ['iface-url error /url', card03({ url: '' })],
  [
    'iface-https error /url',
    card03({ url: 'http://a.example', additionalInterfaces: [{ ...main, url: 'http://a.example' }] }),
  ],
  ['iface-https info /supportedInterfaces/0/url', at({ url: 'http://10.0.0.5' })],
  ['iface-host info /supportedInterfaces/0/url', at({ url: 'https://0.0.0.0:9999' })],
  ['iface-host info /supportedInterfaces/1', card10({ supportedInterfaces: [iface(), iface()] })],
  ['iface-binding warning /supportedInterfaces/0/protocolBinding', at({ protocolBinding: 'http-json-rpc' })],
  ['iface-binding warning /preferredTransport', card03({ preferredTransport: 'stdio' })],
  ['iface-version warning /supportedInterfaces/0/protocolVersion', at({ protocolVersion: '1.0.1' })],
  ['iface-preferred error /preferredTransport', card03({ preferredTransport: undefined })],
  [
    'iface-preferred error /additionalInterfaces/0/url',
    card03({ additionalInterfaces: [{ ...main, transport: 'HTTP+JSON' }] }),
  ],
  [
    'iface-preferred warning /additionalInterfaces',
    card03({ additionalInterfaces: [{ url: 'a.example:443', transport: 'GRPC' }] }),
  ],
  ['skill-id-unique error /skills/1/id', card10({ skills: [skill('a'), skill('a')] })],
  ['media-types warning /defaultInputModes/0', card10({ defaultInputModes: ['text'] })],
  ['security-scheme error /securitySchemes/s', withScheme({ type: 'http', scheme: 'bearer' })],
  ['security-scheme error /securitySchemes/s', withScheme(bearer, card03)],
  ['security-scheme error /securitySchemes/s', withScheme({ ...bearer, mtlsSecurityScheme: {} })],
  [
    'security-scheme error /securitySchemes/s',
    withScheme({ scheme: { $case: 'httpAuthSecurityScheme', value: { scheme: 'bearer' } } }),
  ],
  [
    'security-scheme error /securitySchemes/s/in',
    withScheme({ type: 'apiKey', in: 'body', name: 'k' }, card03),
  ],
  ['security-scheme error /securitySchemes/s/name', withScheme({ type: 'apiKey', in: 'query' }, card03)],
  [
    'security-reference error /security/0/gone',
    card03({ security: [{ gone: [] }], skills: [skill('a', { security: [{ gone: [] }] })] }),
  ],
  [
    'security-oauth error /securitySchemes/s/oauth2SecurityScheme/flows',
    withScheme(oauth({ clientCredentials: flow, authorizationCode: codeFlow })),
  ],
  [
    'security-oauth error /securitySchemes/s/flows/authorizationCode/authorizationUrl',
    withScheme({ type: 'oauth2', flows: { authorizationCode: flow } }, card03),
  ],
  [
    'security-oauth error /securitySchemes/s/oauth2SecurityScheme/oauth2MetadataUrl',
    withScheme(oauth(undefined, { oauth2MetadataUrl: 'http://id.example.com' })),
  ],
  [
    'security-oauth info /securitySchemes/s/oauth2SecurityScheme/flows/password',
    withScheme(oauth({ password: flow })),
  ],
  [
    'security-oauth info /securityRequirements/0/schemes/oauth',
    secured10({ securityRequirements: [needs('oauth', 'admin')] }),
  ],
  [
    'extended-card-scheme error /capabilities/extendedAgentCard',
    card10({ capabilities: { extendedAgentCard: true } }),
  ],
  ['extension-entry warning /capabilities/extensions/1/uri', withExtensions(extension, extension)],
  [
    'extension-entry warning /capabilities/extensions/0/uri',
    withExtensions({ ...extension, uri: 'https://example.com/a2a' }),
  ],
  ['extension-entry warning /capabilities/extensions/0/params', withExtensions({ ...extension, params: [] })],
  [
    'extension-entry info /capabilities/extensions/0/required',
    withExtensions({ ...extension, required: true }),
  ],
  [
    'card-secrets warning /capabilities/extensions/0/params/apiKey',
    withExtensions({ ...extension, params: { apiKey: 'made-up-1234' } }),
  ],
  ['card-secrets warning /documentationUrl', card10({ documentationUrl: 'https://user:madeup@example.com' })],
  ['card-secrets warning /documentationUrl', card10({ documentationUrl: 'http://wiki.internal/agent' })],
  ['signature-header error /signatures/0/protected', signed({ ...header, alg: 'none' })],
  ['signature-header error /signatures/0/protected', signed('text')],
  ['signature-header warning /signatures/0/protected', signed({ ...header, jku: 'http://example.com/keys' })],
];

describe('one cause gives one finding', () => {
  test.each(causes)('%s (%#)', (expected, card) => {
    expect(verdict(card)).toEqual([expected]);
  });

  test('and every rule has such a card', () => {
    expect(new Set(causes.map(([expected]) => expected.split(' ')[0]))).toEqual(
      new Set(staticRules.map(({ id }) => id)),
    );
  });
});

test("an address is compared with the card's source", () => {
  const finding = ['iface-host info /supportedInterfaces/0/url'];
  expect(verdict(card10(), { sourceUrl: 'https://agent.example.com/card' })).toEqual([]);
  expect(verdict(card10(), { sourceUrl: 'https://other.example.com/card' })).toEqual(finding);
  expect(verdict(at({ url: 'https://localhost' }), { sourceUrl: 'https://agent.example.com' })).toEqual(
    finding,
  );
  expect(verdict(at({ url: 'https://localhost' }), { sourceUrl: 'https://127.0.0.1' })).toEqual([]);
});

test('a finding has its place, its section and a fix, also after a BOM and CRLF', () => {
  const text = `\uFEFF${JSON.stringify(card03({ name: 7 }), null, 2).replaceAll('\n', '\r\n')}`;
  expect(validateCard(text)).toEqual([
    {
      rule: 'card-types',
      level: 'error',
      message: '"name" must be a string, not a number.',
      pointer: '/name',
      line: 2,
      column: 3,
      spec: '0.3§5.5',
      fix: 'Write it as a string.',
    },
  ]);
});

describe('properties', () => {
  test('any JSON value validates without a crash, and each finding is complete', () => {
    fc.assert(
      fc.property(fc.oneof(fc.jsonValue(), damagedCard), (value) => {
        for (const finding of validateCard(JSON.stringify(value))) {
          expect(finding.line * finding.column).toBeGreaterThan(0);
          expect(finding.message && finding.fix && finding.spec).toBeTruthy();
        }
      }),
      runs,
    );
  });

  test('places agree with those of a full parser', () => {
    fc.assert(
      fc.property(
        fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })),
        fc.constantFrom(0, 2, '\t'),
        (json, indent) => {
          const text = JSON.stringify(json, null, indent);
          const tree = parseTree(text);
          const typed = (path) =>
            path.reduce(
              (done, key) => done.concat(findNodeAtLocation(tree, done).type === 'array' ? Number(key) : key),
              [],
            );
          const paths = pathsIn(json).map(typed);
          const expected = paths.map((path) => {
            const node = findNodeAtLocation(tree, path);
            return positionAt(text, node.parent.type === 'property' ? node.parent.offset : node.offset);
          });
          expect(locate(text, paths)).toEqual(expected);
        },
      ),
      runs,
    );
  });
});

test('docs/card-rules.md is the catalogue (refresh it with vitest -u)', async () => {
  const rows = cardRules.map(({ id, level, spec, olderSpec, versions, summary }) =>
    [
      `\`${id}\``,
      level,
      [spec, olderSpec].filter(Boolean).join('; '),
      versions.toReversed().join(', '),
      summary,
    ].join(' | '),
  );
  const page = `# Card rules

<!-- Generated from shared/card/rules/catalogue.ts by test/shared/card/validate.test.ts. -->

Each Agent Card is judged by the rules of its own A2A version. An **error** breaks a MUST of the specification, a **warning** breaks a SHOULD, and **info** is advice.

## Which version a card is

The first row that fits decides.

| The card has | Version |
|---|---|
| a top-level \`protocolVersion\` of 0.x | that version |
| \`supportedInterfaces\`, \`endpoints\`, or a \`protocolVersion\` of 1.0 or later | 1.0 |
| \`authentication\`, and no field that came after 0.1 | 0.1 |
| none of these | 0.2 |

A 0.3 card may also carry the 1.0 fields, as the cards of the official SDKs do. A missing or mistyped field among those is a warning.

## Rules

A bare § is a section of specification 1.0.1, and 0.3§ is one of 0.3.0.

| Rule | Level | Specification | Versions | Passes when |
|---|---|---|---|---|
${rows.map((row) => `| ${row} |`).join('\n')}

## Safe fixes

Some findings have a mechanical fix that keeps the card's meaning and your formatting: a snake_case name, a null, \`"True"\` for \`true\`, a lone string for a list, a binding alias, a patch number in a protocol version, \`text\` for \`text/plain\`, and a missing \`preferredTransport\`. None is offered on a signed card, because any edit would break its signature.

## Adding a rule

Write a \`Rule\` in \`shared/card/rules/\` and list it in \`catalogue.ts\`. Add a card that trips it to \`test/shared/card/validate.test.ts\`, then refresh this page:

\`\`\`sh
npx vitest run test/shared/card/validate.test.ts -u
\`\`\`
`;
  await expect(page).toMatchFileSnapshot('../../../docs/card-rules.md');
});
