import { Unplug } from 'lucide-react';
import { Tooltip } from 'radix-ui';
import { useEffect, useLayoutEffect } from 'react';
import { useQuery } from '../api/query';
import { useConnection } from '../api/socket';
import { NextSteps } from '../doctor/next-steps';
import { inspectInDialog } from '../traffic/exchange-dialog';
import { Boundary } from '../ui/boundary';
import { Dialogs } from '../ui/dialog';
import { InspectContext } from '../ui/inspect';
import { NextStepsContext } from '../ui/next-steps';
import { Empty, Pending } from '../ui/states';
import { Toasts } from '../ui/toast';
import { setHandlers } from './commands';
import { commandHandlers } from './features';
import { enterWorkspace, useNavigation } from './navigation';
import { listenForCommands } from './shortcuts';
import { Window } from './window';

setHandlers(commandHandlers);

function Connected() {
  const { data: info, problem } = useQuery('app.info', {}, ['app', 'workspace']);
  const entered = useNavigation((state) => state.workspace);
  const { path, name } = info?.workspace ?? {};

  useEffect(listenForCommands, []);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = info?.theme;
  }, [info?.theme]);
  useLayoutEffect(() => {
    if (!path) return;
    enterWorkspace(path);
    document.title = `${name} – A2A Loupe`;
  }, [path, name]);

  if (!info || entered !== path) return <Pending problem={problem} />;
  return <Window key={path} info={info} />;
}

export function App() {
  const connection = useConnection();
  return (
    <Tooltip.Provider delayDuration={500} disableHoverableContent>
      <InspectContext value={inspectInDialog}>
        <div className="flex h-screen flex-col">
          <NextStepsContext value={NextSteps}>
            <Boundary>
              {connection === 'connecting' && <Pending />}
              {connection === 'refused' && (
                <Empty
                  icon={Unplug}
                  title="This page cannot connect to A2A Loupe"
                  text="Its token is missing or out of date, or the server has stopped. Open the whole address that “a2a-loupe serve” printed."
                />
              )}
              {(connection === 'open' || connection === 'lost') && <Connected />}
              <Dialogs />
            </Boundary>
          </NextStepsContext>
        </div>
        <Toasts />
      </InspectContext>
    </Tooltip.Provider>
  );
}
