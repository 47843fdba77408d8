interface Command {
  title: string;
  menu: 'File' | 'View' | 'Agent' | 'Chat';
  /** `Mod` is Cmd on macOS and Ctrl elsewhere. */
  shortcut?: string;
}

/** The one list behind the menu, the shortcuts and the palette. */
const table = {
  'workspace.create': { title: 'New workspace…', menu: 'File' },
  'workspace.open': { title: 'Open workspace…', menu: 'File', shortcut: 'Mod+O' },
  'workspace.saveCopy': { title: 'Save a copy…', menu: 'File' },
  'workspace.export': { title: 'Export the workspace as JSON', menu: 'File' },
  'workspace.import': { title: 'Import an export…', menu: 'File' },
  'workspace.prune': { title: 'Prune traffic…', menu: 'File' },
  'view.palette': { title: 'Commands and search', menu: 'View', shortcut: 'Mod+K' },
  'view.filter': { title: 'Filter agents', menu: 'View', shortcut: 'Mod+F' },
  'view.fleet': { title: 'Show the fleet', menu: 'View' },
  'view.editor': { title: 'Show the card editor', menu: 'View' },
  'view.diff': { title: 'Diff two cards', menu: 'View' },
  'view.mocks': { title: 'Show the mocks', menu: 'View' },
  'view.traffic': { title: 'Show all traffic', menu: 'View' },
  'theme.system': { title: 'Theme: follow the system', menu: 'View' },
  'theme.light': { title: 'Theme: light', menu: 'View' },
  'theme.dark': { title: 'Theme: dark', menu: 'View' },
  'agent.discover': { title: 'Discover by URL', menu: 'Agent', shortcut: 'Mod+L' },
  'agent.addFile': { title: 'Add from a file…', menu: 'Agent' },
  'agent.addText': { title: 'Add from pasted JSON…', menu: 'Agent' },
  'agent.addEndpoint': { title: 'Add an endpoint with no card…', menu: 'Agent' },
  'agent.addDemo': { title: 'Try the demo agent', menu: 'Agent' },
  'agent.refresh': { title: 'Refresh card', menu: 'Agent', shortcut: 'Mod+R' },
  'fleet.refresh': { title: 'Refresh all cards', menu: 'Agent' },
  'fleet.validate': { title: 'Validate all cards', menu: 'Agent' },
  'agent.check': { title: 'Run the checks that only read', menu: 'Agent' },
  'agent.editCard': { title: 'Open the card in the editor', menu: 'Agent' },
  'agent.report': { title: 'Export a report', menu: 'Agent' },
  'agent.mock': { title: 'Mock this agent', menu: 'Agent' },
  'agent.rename': { title: 'Rename agent…', menu: 'Agent' },
  'agent.remove': { title: 'Remove agent…', menu: 'Agent' },
  'chat.new': { title: 'New conversation', menu: 'Chat' },
  'chat.send': { title: 'Send message', menu: 'Chat', shortcut: 'Mod+Enter' },
  'chat.stop': { title: 'Stop', menu: 'Chat', shortcut: 'Mod+.' },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof table;

export const commands = Object.entries<Command>(table).map(([id, command]) => ({
  id: id as CommandId,
  ...command,
}));
