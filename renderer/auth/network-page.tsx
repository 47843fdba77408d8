import { useState } from 'react';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { Button } from '../ui/button';
import { TextField } from '../ui/field';
import { Page, Section } from '../ui/layout';
import { PageHeader } from '../ui/page-header';
import { Pending } from '../ui/states';
import { report } from '../ui/toast';
import { CertificateForm, describeCertificate } from './certificate-form';
import { ProxyForm } from './proxy-form';
import { TrustAuthorityButton } from './trust-authority';

function CertificateRow({ title, detail, onRemove }: { title: string; detail: string; onRemove(): unknown }) {
  return (
    <div className="flex items-center justify-between gap-3 rounded-md bg-sunken px-3 py-2">
      <p className="min-w-0 wrap-anywhere">
        {title}
        <span className="block text-sm text-muted">{detail}</span>
      </p>
      <Button small aria-label={`Remove ${title}`} onClick={() => report(onRemove())}>
        Remove
      </Button>
    </div>
  );
}

export function NetworkPage() {
  const { data: status, problem } = useQuery('network.status', {}, ['auth']);
  const [address, setAddress] = useState('');
  if (!status) return <Pending problem={problem} />;
  const roots = status.trustsSystemAuthorities ? 'the public ones and the system’s' : 'the public ones';
  return (
    <>
      <PageHeader
        title="Network"
        detail="For every request from this machine. A workspace cannot change these."
      />
      <Page label="Network">
        <Section title="Proxy">
          <ProxyForm key={JSON.stringify(status.proxy)} status={status} />
        </Section>
        <hr />
        <Section title="Certificate authorities" text={`Trusted beside ${roots}.`}>
          {status.authorities.map((authority) => (
            <CertificateRow
              key={authority.sha256}
              title={describeCertificate(authority)}
              detail={`SHA-256 ${authority.sha256}`}
              onRemove={() => call('network.distrust', { sha256: authority.sha256 })}
            />
          ))}
          <div>
            <TrustAuthorityButton />
          </div>
        </Section>
        <hr />
        <Section
          title="Client certificates"
          text="For hosts that want one before they show a card. The key stays in the keychain."
        >
          {status.clientCertificates.map(({ origin, ...certificate }) => (
            <CertificateRow
              key={origin}
              title={origin}
              detail={describeCertificate(certificate)}
              onRemove={() => call('network.removeClientCertificate', { origin })}
            />
          ))}
          <CertificateForm onSubmit={(files) => call('network.addClientCertificate', { address, ...files })}>
            <TextField
              required
              label="Host"
              placeholder="agents.example.com:8443"
              value={address}
              onChange={setAddress}
            />
          </CertificateForm>
        </Section>
      </Page>
    </>
  );
}
