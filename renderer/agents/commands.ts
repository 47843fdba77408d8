import { diagnose } from '../doctor/doctor-dialog';
import { agentSubject } from '../doctor/subject';
import { always, withAgent } from '../shell/commands';
import { requestFocus } from '../ui/focus';
import { report } from '../ui/toast';
import { addDemo, askToRemove, askToRename, refresh } from './actions';

export const agentCommands = {
  'view.filter': always(() => requestFocus('filter')),
  'agent.addDemo': always(addDemo),
  'agent.refresh': withAgent((agentId) =>
    report(refresh(agentId), { label: 'Diagnose', run: () => diagnose(agentSubject(agentId, false)) }),
  ),
  'agent.diagnose': withAgent((agentId) => diagnose(agentSubject(agentId, true))),
  'agent.rename': withAgent(askToRename),
  'agent.remove': withAgent(askToRemove),
};
