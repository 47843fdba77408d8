import type { TlsInfo } from '#shared/api/traffic';
import { Facts, Page, Section } from '../ui/layout';

export function TlsView({ tls }: { tls: TlsInfo }) {
  return (
    <Page label="TLS">
      <Facts
        rows={[
          ['Protocol', tls.protocol],
          ['Cipher', tls.cipher],
          ['Chain', tls.untrusted ? `Not trusted: ${tls.untrusted}` : 'Trusted'],
          ['Client certificate', tls.clientCertificateSent ? 'Sent' : 'Not sent'],
        ]}
      />
      {tls.chain.map((certificate, index) => (
        <Section
          key={certificate.sha256}
          title={index === 0 ? "The server's certificate" : `Issuer ${index}`}
        >
          <Facts
            wire
            rows={[
              ['Subject', certificate.subject],
              ['Names', certificate.altNames],
              ['Issuer', certificate.issuer],
              ['Valid', `${certificate.validFrom.slice(0, 10)} to ${certificate.validTo.slice(0, 10)}`],
              ['SHA-256', certificate.sha256],
            ]}
          />
        </Section>
      ))}
    </Page>
  );
}
