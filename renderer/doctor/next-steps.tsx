import { Stethoscope } from 'lucide-react';
import { use } from 'react';
import type { Problem, ProblemCode } from '#shared/problem';
import { call } from '../api/client';
import { TrustAuthorityButton } from '../auth/trust-authority';
import { useDiscovery } from '../discovery/store';
import { agentInView, useNavigation } from '../shell/navigation';
import { Button } from '../ui/button';
import { RemedyContext } from '../ui/next-steps';
import { report } from '../ui/toast';
import { diagnose } from './doctor-dialog';
import { addressSubject, agentSubject } from './subject';

/** These began on our side, so there is nothing to look for at the agent. */
const ownCodes: ProblemCode[] = [
  'invalid-input',
  'not-found',
  'cancelled',
  'interrupted',
  'file',
  'workspace',
  'keychain',
  'internal',
];

async function diagnoseAgent(agentId: string, { exchangeId }: Partial<Problem>) {
  const { refreshProblem } = await call('agents.get', { agentId });
  const isOfRefresh = refreshProblem !== undefined && refreshProblem.exchangeId === exchangeId;
  diagnose(agentSubject(agentId, !isOfRefresh));
}

/** What any failure offers: a CA file for a refused certificate, and the doctor for the agent in view. */
export function NextSteps({ problem }: { problem: Partial<Problem> }) {
  const isInAgent = use(RemedyContext) !== undefined;
  const agentId = useNavigation((place) => (isInAgent ? agentInView(place) : undefined));
  const url = useDiscovery(({ preview, subject, fromUrl }) =>
    fromUrl && preview.problem === problem ? subject : undefined,
  );
  if (!problem.code || ownCodes.includes(problem.code)) return null;

  const address = url === undefined ? undefined : addressSubject(url);
  const open = () => (address ? diagnose(address) : agentId && report(diagnoseAgent(agentId, problem)));
  return (
    <>
      {problem.code === 'tls' && <TrustAuthorityButton onTrusted={address?.retry} />}
      {(address ?? agentId) && (
        <Button small icon={Stethoscope} onClick={open}>
          Diagnose
        </Button>
      )}
    </>
  );
}
