import { Boxes, ChevronDown, Ellipsis, Plus } from 'lucide-react';
import type { Connection } from '#shared/api/registries';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { Badge } from '../ui/badge';
import { Button, IconButton } from '../ui/button';
import { confirm, openDialog } from '../ui/dialog';
import { Menu, MenuItem, MenuSeparator } from '../ui/menu';
import { ProblemView } from '../ui/problem';
import { Empty, Pending } from '../ui/states';
import { ConnectionDialog } from './connection-dialog';
import { Results } from './results';
import { ScanBar } from './scan-bar';
import { showConnection, useActivity, useRegistries } from './store';
import { useWatch } from './watch';

const edit = (connection?: Connection) => openDialog(<ConnectionDialog connection={connection} />);

function askToRemove({ id, name }: Connection) {
  confirm({
    title: 'Remove this connection?',
    description: `“${name}” is deleted with its login and its scan results. Agents that you added stay, but no longer follow their instances.`,
    action: 'Remove',
    danger: true,
    onSubmit: () => call('registries.remove', { registryId: id }),
  });
}

function ConnectionMenus({ connections, shown }: { connections: Connection[]; shown: Connection }) {
  return (
    <>
      <Menu
        trigger={
          <Button aria-label={`Connection: ${shown.name}`} className="min-w-0 shrink">
            <span className="truncate">{shown.name}</span> <ChevronDown className="text-muted" />
          </Button>
        }
      >
        {connections.map(({ id, name, namespace, enabled }) => (
          <MenuItem
            key={id}
            checked={id === shown.id}
            detail={enabled ? namespace : 'Switched off'}
            onSelect={() => showConnection(id)}
          >
            {name}
          </MenuItem>
        ))}
      </Menu>
      {!shown.enabled && <Badge>Switched off</Badge>}
      <Menu trigger={<IconButton label="Connection actions" icon={Ellipsis} />}>
        <MenuItem onSelect={() => edit(shown)}>Edit…</MenuItem>
        <MenuItem
          onSelect={() => call('registries.switch', { registryId: shown.id, enabled: !shown.enabled })}
        >
          {shown.enabled ? 'Switch off' : 'Switch on'}
        </MenuItem>
        <MenuSeparator />
        <MenuItem onSelect={() => askToRemove(shown)}>Remove…</MenuItem>
      </Menu>
      <Button variant="ghost" icon={Plus} className="ml-auto" onClick={() => edit()}>
        New connection
      </Button>
    </>
  );
}

function Registry({ connection }: { connection: Connection }) {
  const { scanProblem } = useActivity(connection.id);
  const watchProblem = useWatch(connection);
  const failure = scanProblem ?? watchProblem;
  return (
    <>
      <ScanBar connection={connection} />
      <div className="flex shrink-0 flex-col gap-2 border-b p-3 empty:hidden">
        {failure ? (
          <ProblemView problem={failure} warning={!scanProblem}>
            <Button small onClick={() => edit(connection)}>
              Edit the connection
            </Button>
          </ProblemView>
        ) : (
          connection.scanProblems.map((problem) => (
            <ProblemView key={problem.message} warning problem={problem} />
          ))
        )}
      </div>
      <Results connection={connection} />
    </>
  );
}

export function RegistriesPage() {
  const { data: connections, problem } = useQuery('registries.list', {}, ['registries']);
  const shownId = useRegistries((state) => state.shownId);
  if (!connections) return <Pending problem={problem} />;
  const shown = connections.find(({ id }) => id === shownId) ?? connections[0];
  return (
    <>
      <div className="flex h-11 shrink-0 items-center gap-1.5 border-b pr-2 pl-4">
        <h1 className="mr-2 text-lg font-semibold">Registries</h1>
        {shown && <ConnectionMenus connections={connections} shown={shown} />}
      </div>
      {shown ? (
        <Registry key={shown.id} connection={shown} />
      ) : (
        <Empty
          icon={Boxes}
          title="No registries yet"
          text="Browse a Nacos server, add its agents in bulk, and see where it disagrees with them."
        >
          <Button variant="primary" onClick={() => edit()}>
            Connect to Nacos
          </Button>
        </Empty>
      )}
    </>
  );
}
