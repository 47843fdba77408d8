import { type ReactNode, useState } from 'react';
import type { CertificateSummary } from '#shared/api/network';
import { fail } from '#shared/problem';
import { Button } from '../ui/button';
import { TextField } from '../ui/field';
import { pickFiles, readBase64 } from '../ui/files';
import { formatTime } from '../ui/time';
import { InlineForm } from './inline-form';
import { certificateFileBytes } from './trust-authority';

export function describeCertificate({ subject, issuer, validTo }: CertificateSummary): string {
  const from = issuer === subject ? '' : `, from ${issuer}`;
  return `${subject}${from}, valid until ${formatTime(Date.parse(validTo))}`;
}

interface Props {
  onSubmit(certificate: { files: string[]; passphrase?: string }): Promise<void>;
  children?: ReactNode;
}

export function CertificateForm({ onSubmit, children }: Props) {
  const [files, setFiles] = useState<File[]>([]);
  const [passphrase, setPassphrase] = useState('');

  async function save() {
    if (files.length === 0) fail('invalid-input', 'Choose the certificate first.');
    const contents = await Promise.all(files.map((file) => readBase64(file, certificateFileBytes)));
    await onSubmit({ files: contents, passphrase });
    setFiles([]);
    setPassphrase('');
  }

  return (
    <InlineForm action="Save certificate" onSubmit={save}>
      <div className="flex items-center gap-2">
        <Button onClick={async () => setFiles(await pickFiles({ multiple: true }))}>Choose files…</Button>
        <span className="min-w-0 text-sm wrap-anywhere text-muted">
          {files.map(({ name }) => name).join(', ') || 'A PEM certificate and its key, or one PKCS#12 file'}
        </span>
      </div>
      <div className="grid grid-cols-2 gap-3">
        {children}
        <TextField
          type="password"
          label="Passphrase"
          placeholder="None"
          value={passphrase}
          onChange={setPassphrase}
        />
      </div>
    </InlineForm>
  );
}
