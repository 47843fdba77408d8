import { useState } from 'react';
import type { Agent } from '#shared/api/agents';
import type { Verification } from '#shared/card/signature';
import { plural } from '#shared/format';
import { isWebUrl } from '#shared/url';
import { call } from '../api/client';
import { Badge, type Tone } from '../ui/badge';
import { Button } from '../ui/button';
import { FormDialog, openDialog } from '../ui/dialog';
import { Facts, Section } from '../ui/layout';
import { TextArea } from '../ui/text-area';

function verdict(signature: Verification | undefined): [Tone, string] {
  if (signature?.outcome === 'failed') return ['bad', 'Does not verify'];
  if (signature?.outcome !== 'verified') return ['neutral', 'Not verified'];
  return signature.provesIdentity ? ['ok', 'Verified'] : ['warn', 'Intact, signer unproven'];
}

function VerifyDialog({ agent }: { agent: Agent }) {
  const [key, setKey] = useState(agent.trustedKey ?? '');
  return (
    <FormDialog
      title="Verify the signature"
      description="A key that you give is kept, and every later version of the card must be signed with it."
      action="Verify"
      onSubmit={() => call('qa.verify', { agentId: agent.id, key })}
    >
      <TextArea
        label="Public key or key set URL"
        hint="A JWK, a JWK Set, or a PEM key or certificate. Leave it blank to fetch the key set that the card names, which does not prove who signed."
        value={key}
        onChange={setKey}
      />
    </FormDialog>
  );
}

export function SignatureSection({ agent }: { agent: Agent }) {
  const { card, signature, trustedKey } = agent;
  if (card.signatureCount === 0 && !trustedKey) return null;
  const [tone, label] = verdict(signature);
  const verified = signature?.outcome === 'verified' ? signature : undefined;
  return (
    <Section title="Signature">
      <div className="flex flex-col gap-2 rounded-lg border px-3 py-2.5">
        <div className="flex items-center justify-between gap-2">
          <Badge tone={tone}>{label}</Badge>
          <Button small onClick={() => openDialog(<VerifyDialog agent={agent} />)}>
            Verify…
          </Button>
        </div>
        <p className="wrap-anywhere">
          {signature?.message ?? `The card has ${plural(card.signatureCount, 'signature')}.`}
        </p>
        <Facts
          rows={[
            ['Algorithm', verified?.algorithm],
            ['Key id', verified?.keyId],
            ['Trusted key', trustedKey && (isWebUrl(trustedKey) ? trustedKey : 'Kept in this workspace')],
          ]}
        />
      </div>
    </Section>
  );
}
