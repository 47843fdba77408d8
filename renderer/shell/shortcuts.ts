import { commands } from '#shared/commands';
import { onEvent } from '../api/client';
import { isDialogOpen } from '../ui/dialog';
import { isMac } from '../ui/shortcut';
import { runCommand } from './commands';

function onKeyDown(event: KeyboardEvent) {
  const mod = isMac ? event.metaKey : event.ctrlKey;
  if (!mod || event.altKey || event.shiftKey || event.isComposing || event.defaultPrevented) return;
  const pressed = `mod+${event.key}`.toLowerCase();
  const command = commands.find(({ shortcut }) => shortcut?.toLowerCase() === pressed);
  if (!command) return;
  // Even when the command does not apply, or Mod+R would reload the page.
  event.preventDefault();
  if (!event.repeat && !isDialogOpen()) runCommand(command.id);
}

/** Runs commands from the keyboard and the desktop menu. Returns the function that stops it. */
export function listenForCommands(): () => void {
  window.addEventListener('keydown', onKeyDown);
  const stopMenu = onEvent('command', ({ id }) => runCommand(id));
  return () => {
    window.removeEventListener('keydown', onKeyDown);
    stopMenu();
  };
}
