import { always, withAgent } from '../shell/commands';
import { requestFocus } from '../ui/focus';
import { addDemo, askToRemove, askToRename, refresh } from './actions';

export const agentCommands = {
  'view.filter': always(() => requestFocus('filter')),
  'agent.addDemo': always(addDemo),
  'agent.refresh': withAgent(refresh),
  'agent.rename': withAgent(askToRename),
  'agent.remove': withAgent(askToRemove),
};
