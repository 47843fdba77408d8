import { call } from '../api/client';
import { Button } from '../ui/button';
import { pickFiles, readBase64 } from '../ui/files';
import { report, toast } from '../ui/toast';

export const certificateFileBytes = 2 ** 20;

async function trustAuthority(onTrusted?: () => unknown) {
  const [file] = await pickFiles({ accept: '.pem,.crt,.cer,.der' });
  if (!file) return;
  const base64 = await readBase64(file, certificateFileBytes);
  const [first, ...others] = await call('network.trust', { name: file.name, base64 });
  toast({
    message: `Now trusting ${first?.subject}${others.length > 0 ? ` and ${others.length} more` : ''}.`,
  });
  await onTrusted?.();
}

/** The one step from an unknown authority to a trusted one. `onTrusted` may try again. */
export function TrustAuthorityButton({ onTrusted }: { onTrusted?(): unknown }) {
  return (
    <Button small onClick={() => report(trustAuthority(onTrusted))}>
      Trust a CA file…
    </Button>
  );
}
