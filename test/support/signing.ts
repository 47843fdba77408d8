import { generateAgentCardSignature } from '@a2a-js/sdk';
import { exportJWK, generateKeyPair } from 'jose';

/** A new key pair, which signs cards as the JS SDK does. */
export async function newSigner() {
  const { privateKey, publicKey } = await generateKeyPair('ES256', { extractable: true });
  return {
    keySet: { keys: [{ ...(await exportJWK(publicKey)), kid: 'k1' }] },
    privateJwk: await exportJWK(privateKey),
    sign: (card, jku = undefined) =>
      generateAgentCardSignature(privateKey, { alg: 'ES256', typ: 'JOSE', kid: 'k1', ...(jku && { jku }) })(
        card,
      ),
  };
}
