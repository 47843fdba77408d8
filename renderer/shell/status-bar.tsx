import { KeyRound, Network } from 'lucide-react';
import { plural } from '#shared/format';
import { useQuery } from '../api/query';
import { NeededCredentials } from '../auth/needed';
import { Button, Spinner } from '../ui/button';
import { Popover } from '../ui/menu';
import { goToPage } from './navigation';

function Keychain() {
  const { data: keychain } = useQuery('app.keychain', {});
  if (!keychain) return null;
  return (
    <Popover
      label="Keychain"
      className="flex w-88 flex-col gap-1 wrap-anywhere"
      trigger={
        <Button small variant="ghost" className="font-normal">
          <KeyRound className={keychain.available ? 'size-3 text-ok' : 'size-3 text-warn'} />
          {keychain.available ? 'Keychain on' : 'No keychain'}
        </Button>
      }
    >
      {keychain.available ? (
        <p>Secrets are kept in the system’s keychain, and never in the workspace.</p>
      ) : (
        <>
          <p className="font-medium">Secrets last only until the app closes.</p>
          <p className="text-muted">{keychain.reason}</p>
          <p className="text-muted">{keychain.hint}</p>
        </>
      )}
    </Popover>
  );
}

export function StatusBar({ version, dropping }: { version: string; dropping: boolean }) {
  const running = useQuery('app.activity', {}, ['turns']).data?.running ?? 0;
  return (
    <footer className="flex h-7 shrink-0 items-center gap-3 pr-3 pl-2.5 text-sm text-muted">
      <Keychain />
      <Button small variant="ghost" className="-ml-3 font-normal" onClick={() => goToPage('network')}>
        <Network className="size-3" /> Network
      </Button>
      <NeededCredentials />
      {running > 0 && (
        <span className="flex items-center gap-1.5 text-accent">
          <Spinner /> {plural(running, 'task')} running
        </span>
      )}
      {dropping && <span className="text-accent">Drop an Agent Card or a workspace to open it</span>}
      <span className="ml-auto">A2A Loupe {version}</span>
    </footer>
  );
}
