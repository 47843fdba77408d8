import {
  Boxes,
  ClipboardPaste,
  FileJson,
  FolderOpen,
  Globe,
  type LucideIcon,
  Play,
  Plug,
} from 'lucide-react';
import { useEffect } from 'react';
import type { CommandId } from '#shared/commands';
import { addDemo } from '../agents/actions';
import { useAction } from '../api/action';
import icon from '../icon.svg?inline';
import { ExampleButtons } from '../teams/examples';
import { Button } from '../ui/button';
import { requestFocus } from '../ui/focus';
import { ProblemView } from '../ui/problem';
import { Tile } from '../ui/tile';
import { runCommand } from './commands';

const ways: { id: CommandId; Icon: LucideIcon; title: string; text: string }[] = [
  { id: 'agent.discover', Icon: Globe, title: 'Enter an address', text: 'A card, an endpoint or host:port' },
  { id: 'agent.addFile', Icon: FileJson, title: 'Open a card file', text: 'Or drop one on this window' },
  { id: 'agent.addText', Icon: ClipboardPaste, title: 'Paste a card', text: 'JSON of any A2A version' },
  { id: 'agent.addEndpoint', Icon: Plug, title: 'Call an endpoint', text: 'For an agent with no card' },
  { id: 'fleet.connect', Icon: Boxes, title: 'Browse Nacos', text: 'Bring in a whole registry' },
  {
    id: 'workspace.open',
    Icon: FolderOpen,
    title: 'Open a .loupe file',
    text: 'A saved workspace, even offline',
  },
];

export function Welcome() {
  const demo = useAction(addDemo);
  useEffect(() => {
    if (document.activeElement?.matches('body, main')) requestFocus('url');
  }, []);
  return (
    <div className="flex flex-1 overflow-y-auto">
      <div className="m-auto flex w-full max-w-xl flex-col items-center p-6 low:py-3">
        <img src={icon} alt="" className="mb-5 size-12 low:hidden" />
        <h1 className="text-xl font-semibold tracking-tight">Look closely at any A2A agent</h1>
        <p className="mt-1.5 max-w-sm text-center text-muted">
          Read its card, talk to it over every binding, and see each byte on the wire. It all stays in your
          workspace.
        </p>
        <Button
          variant="primary"
          icon={Play}
          busy={demo.busy}
          className="my-6 low:my-3 h-8 px-3.5"
          onClick={() => demo.run()}
        >
          Try the demo agent
        </Button>
        {demo.problem && <ProblemView problem={demo.problem} />}
        <div className="mt-3 grid w-full grid-cols-2 gap-2">
          {ways.map(({ id, ...way }) => (
            <Tile key={id} {...way} onClick={() => runCommand(id)} />
          ))}
        </div>
        <h2 className="mt-6 mb-2 text-sm text-muted">Or watch agents work as a team</h2>
        <ExampleButtons />
      </div>
    </div>
  );
}
