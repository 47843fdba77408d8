import { type CommandId, commands } from '#shared/commands';
import { MenuItem } from '../ui/menu';
import { report } from '../ui/toast';
import { agentInView } from './navigation';

/** Gives the work that a command would do now, or nothing when it does not apply. */
type Handler = () => (() => unknown) | undefined;
export type Handlers = Record<CommandId, Handler>;

let handlers: Partial<Handlers> = {};

export function setHandlers(all: Partial<Handlers>) {
  handlers = all;
}

export function always(work: () => unknown): Handler {
  return () => work;
}

export function withAgent(work: (agentId: string) => unknown): Handler {
  return () => {
    const agentId = agentInView();
    return agentId ? () => work(agentId) : undefined;
  };
}

export function canRun(id: CommandId): boolean {
  return handlers[id]?.() !== undefined;
}

export function runCommand(id: CommandId) {
  report(handlers[id]?.()?.());
}

export function CommandItem({ id }: { id: CommandId }) {
  const command = commands.find((listed) => listed.id === id);
  return (
    <MenuItem shortcut={command?.shortcut} disabled={!canRun(id)} onSelect={() => runCommand(id)}>
      {command?.title}
    </MenuItem>
  );
}
