interface Command {
  title: string;
  menu: 'File' | 'View' | 'Go' | 'Agent' | 'Fleet' | 'Chat';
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
  'theme.system': { title: 'Theme: follow the system', menu: 'View' },
  'theme.light': { title: 'Theme: light', menu: 'View' },
  'theme.dark': { title: 'Theme: dark', menu: 'View' },
  'tab.card': { title: 'Go to the agent’s card', menu: 'Go', shortcut: 'Mod+1' },
  'tab.chat': { title: 'Go to the agent’s chat', menu: 'Go', shortcut: 'Mod+2' },
  'tab.tasks': { title: 'Go to the agent’s tasks', menu: 'Go', shortcut: 'Mod+3' },
  'tab.traffic': { title: 'Go to the agent’s traffic', menu: 'Go', shortcut: 'Mod+4' },
  'tab.checks': { title: 'Go to the agent’s checks', menu: 'Go' },
  'tab.scenarios': { title: 'Go to the agent’s scenarios', menu: 'Go' },
  'tab.compare': { title: 'Compare the agent’s bindings', menu: 'Go' },
  'tab.versions': { title: 'Go to the agent’s versions', menu: 'Go' },
  'tab.instances': { title: 'Go to the agent’s instances', menu: 'Go' },
  'tab.auth': { title: 'Go to the agent’s auth and credentials', menu: 'Go' },
  'tab.settings': { title: 'Go to the agent’s settings', menu: 'Go' },
  'page.fleet': { title: 'Go to the fleet', menu: 'Go' },
  'page.conformance': { title: 'Go to conformance', menu: 'Go' },
  'page.registries': { title: 'Go to registries', menu: 'Go' },
  'page.teams': { title: 'Go to teams', menu: 'Go' },
  'page.mocks': { title: 'Go to mocks', menu: 'Go' },
  'page.tasks': { title: 'Go to unfinished tasks', menu: 'Go' },
  'page.traffic': { title: 'Go to all traffic', menu: 'Go' },
  'page.editor': { title: 'Go to the card editor', menu: 'Go' },
  'page.diff': { title: 'Go to the card diff', menu: 'Go' },
  'page.network': { title: 'Go to network: proxy and certificates', menu: 'Go' },
  'agent.discover': { title: 'Discover by URL', menu: 'Agent', shortcut: 'Mod+L' },
  'agent.addFile': { title: 'Add from a file…', menu: 'Agent' },
  'agent.addText': { title: 'Add from pasted JSON…', menu: 'Agent' },
  'agent.addEndpoint': { title: 'Add an endpoint with no card…', menu: 'Agent' },
  'agent.addDemo': { title: 'Try the demo agent', menu: 'Agent' },
  'agent.refresh': { title: 'Refresh card', menu: 'Agent', shortcut: 'Mod+R' },
  'agent.diagnose': { title: 'Diagnose the connection', menu: 'Agent' },
  'agent.check': { title: 'Run the checks that only read', menu: 'Agent' },
  'agent.editCard': { title: 'Open the card in the editor', menu: 'Agent' },
  'agent.report': { title: 'Export a report', menu: 'Agent' },
  'agent.mock': { title: 'Mock this agent', menu: 'Agent' },
  'agent.rename': { title: 'Rename agent…', menu: 'Agent' },
  'agent.remove': { title: 'Remove agent…', menu: 'Agent' },
  'fleet.importList': { title: 'Import a list of URLs…', menu: 'Fleet' },
  'fleet.connect': { title: 'Connect to Nacos…', menu: 'Fleet' },
  'fleet.refresh': { title: 'Refresh all cards', menu: 'Fleet' },
  'fleet.validate': { title: 'Validate all cards', menu: 'Fleet' },
  'fleet.check': { title: 'Check all agents for conformance…', menu: 'Fleet' },
  'fleet.report': { title: 'Export a report on the fleet', menu: 'Fleet' },
  'fleet.newTeam': { title: 'New team', menu: 'Fleet' },
  'fleet.newMock': { title: 'New mock…', menu: 'Fleet' },
  'chat.new': { title: 'New conversation', menu: 'Chat' },
  'chat.send': { title: 'Send message', menu: 'Chat', shortcut: 'Mod+Enter' },
  'chat.stop': { title: 'Stop the answer', menu: 'Chat', shortcut: 'Mod+.' },
} satisfies Record<string, Command>;

export type CommandId = keyof typeof table;

export const commands = Object.entries<Command>(table).map(([id, command]) => ({
  id: id as CommandId,
  ...command,
}));
