import { X } from 'lucide-react';
import type { SavedCredential, TokenFacts } from '#shared/api/auth';
import { slotLabel } from '#shared/credentials';
import { call } from '../api/client';
import { Badge, Badges } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { Facts } from '../ui/layout';
import { formatTime } from '../ui/time';
import { report } from '../ui/toast';
import { describeCertificate } from './certificate-form';

function expiry({ expiresAt, renews }: TokenFacts): string | undefined {
  if (expiresAt === undefined) return undefined;
  return formatTime(expiresAt) + (renews ? ', and renews by itself' : '');
}

function StateBadge({ saved: { missing, token } }: { saved: SavedCredential }) {
  if (missing) return <Badge tone="warn">not on this machine</Badge>;
  const hasExpired = !token?.renews && (token?.expiresAt ?? Infinity) < Date.now();
  return hasExpired ? <Badge tone="bad">expired</Badge> : <Badge tone="ok">saved</Badge>;
}

/** What is known of a saved credential. Its value never comes back to the window. */
export function SavedView({ agentId, saved }: { agentId: string; saved: SavedCredential }) {
  const { slot, origins, headerNames, username, token, client, certificate } = saved;
  const revoke = (origin: string) =>
    call('auth.allowOrigins', { agentId, origins: [origin], allowed: false });
  const destinations = origins.map((origin, index) => (
    <span key={origin} className="flex items-center gap-1">
      {origin}
      {index > 0 && (
        <IconButton
          small
          icon={X}
          label={`Stop sending to ${origin}`}
          onClick={() => report(revoke(origin))}
        />
      )}
    </span>
  ));
  return (
    <div className="flex items-start justify-between gap-3 rounded-md bg-sunken px-3 py-2">
      <Facts
        rows={[
          ['State', <StateBadge key="state" saved={saved} />],
          ['Goes to', destinations],
          ['Headers', headerNames && <Badges key="headers" names={headerNames} />],
          ['User', username ?? token?.subject],
          ['Certificate', certificate && describeCertificate(certificate)],
          ['From', token?.issuer ?? client?.tokenUrl],
          ['Expires', token && expiry(token)],
          ['Scopes', token?.scopes?.[0] !== undefined && <Badges key="scopes" names={token.scopes} />],
        ]}
      />
      <Button
        small
        aria-label={`Clear ${slotLabel(slot)}`}
        onClick={() => report(call('auth.clear', { agentId, slot }))}
      >
        Clear
      </Button>
    </div>
  );
}
