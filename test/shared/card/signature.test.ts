import { AgentCard, generateAgentCardSignature } from '@a2a-js/sdk';
import canonicalize from 'canonicalize';
import { exportJWK, exportPKCS8, exportSPKI, FlattenedSign, generateKeyPair } from 'jose';
import forge from 'node-forge';
import { describe, expect, test } from 'vitest';
import { verifyCard } from '#shared/card/signature';
import { payloadsOf } from '#shared/card/signature-forms';
import { card10, iface, secured10 } from './cards';

const pair = await generateKeyPair('ES256', { extractable: true });
const stranger = await generateKeyPair('ES256', { extractable: true });
const jwk = { ...(await exportJWK(pair.publicKey)), kid: 'k1' };
const keys = [JSON.stringify(jwk)];
const header = { alg: 'ES256', typ: 'JOSE', kid: 'k1', jku: 'https://agent.example.com/keys' };

async function sign(card, { key = pair.privateKey, alg = 'ES256' } = {}) {
  const jws = await new FlattenedSign(new TextEncoder().encode(canonicalize(card)))
    .setProtectedHeader({ ...header, alg })
    .sign(key);
  return { ...card, signatures: [{ protected: jws.protected, signature: jws.signature }] };
}

const signWithSdk = (card) => generateAgentCardSignature(pair.privateKey, header)(card);

test("the canonical form is that of the specification's example", () => {
  const card = {
    name: 'Example Agent',
    description: '',
    capabilities: { streaming: false, pushNotifications: false, extensions: [] },
    skills: [],
  };
  expect(payloadsOf(card)[0].text).toBe(
    '{"capabilities":{"pushNotifications":false,"streaming":false},"description":"","name":"Example Agent","skills":[]}',
  );
});

describe('a card signed by the JS SDK', () => {
  test('verifies as the SDK serves it, and fails once a signed field changes', async () => {
    const card = JSON.parse(JSON.stringify(await signWithSdk(AgentCard.fromJSON(card10()))));
    expect(await verifyCard(card, { keys })).toMatchObject({
      outcome: 'verified',
      form: 'spec',
      provesIdentity: true,
      findings: [],
    });
    expect(
      await verifyCard({ ...card, supportedInterfaces: [iface({ url: 'https://other.example' })] }, { keys }),
    ).toMatchObject({
      outcome: 'failed',
      findings: [{ rule: 'signature-valid', level: 'error' }],
    });
  });

  test('gets a warning that names what the SDK left unsigned', async () => {
    const result = await verifyCard(
      { ...(await signWithSdk(secured10())), url: 'https://other.example' },
      { keys },
    );
    expect(result).toMatchObject({
      outcome: 'verified',
      form: 'sdk',
      unsigned: ['/securityRequirements', '/url'],
      findings: [{ level: 'warning' }],
    });
  });

  test('has its schemes unsigned when it was signed in memory', async () => {
    const card = AgentCard.toJSON(await signWithSdk(AgentCard.fromJSON(secured10())));
    expect((await verifyCard(card, { keys })).unsigned).toContain('/securitySchemes');
  });
});

test('a card signed as served, defaults and all, verifies with a warning', async () => {
  const result = await verifyCard(await sign(card10({ securityRequirements: [] })), { keys });
  expect(result).toMatchObject({
    outcome: 'verified',
    form: 'served',
    unsigned: [],
    findings: [{ level: 'warning' }],
  });
});

test("given the card's text, the finding has a line and a column", async () => {
  const card = { signatures: (await sign(card10())).signatures };
  const { findings } = await verifyCard(card, { keys, text: JSON.stringify(card, null, 2) });
  expect(findings).toMatchObject([{ pointer: '/signatures', line: 2, column: 3 }]);
});

describe('keys', () => {
  test('may be a JWK Set, a PEM file saved on Windows, or a private JWK', async () => {
    const pem = (await exportSPKI(pair.publicKey)).replaceAll('\n', '\r\n');
    const set = JSON.stringify({ keys: [await exportJWK(stranger.publicKey), jwk] });
    for (const text of [`\uFEFF${set}`, `\uFEFF${pem}`, JSON.stringify(await exportJWK(pair.privateKey))]) {
      expect((await verifyCard(await sign(card10()), { keys: [text] })).outcome).toBe('verified');
    }
  });

  test('may be a PEM certificate', async () => {
    const rsa = await generateKeyPair('RS256', { extractable: true });
    const certificate = forge.pki.createCertificate();
    certificate.publicKey = forge.pki.publicKeyFromPem(await exportSPKI(rsa.publicKey));
    certificate.setSubject([{ name: 'commonName', value: 'agent.example.com' }]);
    certificate.setIssuer(certificate.subject.attributes);
    certificate.sign(forge.pki.privateKeyFromPem(await exportPKCS8(rsa.privateKey)));
    const options = { keys: [forge.pki.certificateToPem(certificate)] };

    const card = await sign(card10(), { key: rsa.privateKey, alg: 'RS256' });
    expect(await verifyCard(card, options)).toMatchObject({ outcome: 'verified', provesIdentity: true });
    expect((await verifyCard({ ...card, name: 'Other' }, options)).outcome).toBe('failed');
  });

  test('that cannot be read are refused with the cause', async () => {
    await expect(verifyCard(card10(), { keys: [await exportPKCS8(pair.privateKey)] })).rejects.toThrow(
      'private key',
    );
    await expect(verifyCard(card10(), { keys: ['{}'] })).rejects.toThrow('no key');
  });

  test("from the card's own key set prove no identity", async () => {
    const result = await verifyCard(await sign(card10()), { fetchKeySet: async () => ({ keys: [jwk] }) });
    expect(result).toMatchObject({ outcome: 'verified', provesIdentity: false, keySetUrl: header.jku });
  });

  test("from the user are never replaced by the card's own", async () => {
    const fetchKeySet = async () => exportJWK(stranger.publicKey);
    expect(
      (await verifyCard(await sign(card10(), { key: stranger.privateKey }), { keys, fetchKeySet })).outcome,
    ).toBe('failed');
  });

  test('that are public never serve as an HMAC secret', async () => {
    const pem = await exportSPKI(pair.publicKey);
    const card = await sign(card10(), { key: new TextEncoder().encode(pem), alg: 'HS256' });
    expect((await verifyCard(card, { keys: [pem] })).outcome).toBe('failed');
  });

  test('that are missing skip the check, with the reason', async () => {
    const fetchKeySet = () => Promise.reject(new Error('HTTP 404'));
    expect(await verifyCard(await sign(card10()), { fetchKeySet })).toMatchObject({
      outcome: 'skipped',
      message: expect.stringContaining('HTTP 404'),
      findings: [],
    });
    expect((await verifyCard(card10())).outcome).toBe('unsigned');
  });
});
