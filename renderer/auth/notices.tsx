import type { AuthStatus } from '#shared/api/auth';
import { clearTextWarning } from '#shared/credentials';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { Button } from '../ui/button';
import { ProblemView } from '../ui/problem';
import { report } from '../ui/toast';

export function ClearTextWarning({ address = '' }: { address?: string }) {
  const message = clearTextWarning(address);
  return message && <ProblemView warning problem={{ message }} />;
}

export function KeychainWarning() {
  const { data: keychain } = useQuery('app.keychain', {});
  if (!keychain || keychain.available) return null;
  const message = 'There is no keychain, so secrets last only until the app closes.';
  return <ProblemView warning problem={{ message, hint: keychain.hint }} />;
}

/** What keeps the saved credentials from being sent, each with the click that agrees. */
export function Withheld({ agentId, status }: { agentId: string; status: AuthStatus }) {
  const allow = (origin: string) => call('auth.allowOrigins', { agentId, origins: [origin], allowed: true });
  return (
    <>
      {status.withheldFrom.map((origin) => (
        <ProblemView
          warning
          key={origin}
          problem={{
            message: `The saved credentials were not given for ${origin}.`,
            hint: clearTextWarning(origin) ?? 'Nothing goes there until you agree.',
          }}
        >
          <Button small onClick={() => report(allow(origin))}>
            Send them there too
          </Button>
        </ProblemView>
      ))}
      {status.withheldUnverified && (
        <ProblemView
          warning
          problem={{
            message: 'This workspace skips TLS verification for the agent.',
            hint: 'The credentials were given while it was verified, so they are held back.',
          }}
        >
          <Button small onClick={() => report(call('auth.allowUnverified', { agentId, allowed: true }))}>
            Send them unverified
          </Button>
        </ProblemView>
      )}
    </>
  );
}
