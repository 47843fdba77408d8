import { useQuery } from '../api/query';

export function AgentName({ agentId }: { agentId: string }) {
  return useQuery('agents.get', { agentId }, ['agents']).data?.name;
}
