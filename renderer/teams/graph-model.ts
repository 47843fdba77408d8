import { formatDuration, plural } from '#shared/format';
import { hopLabels, isAnswered, type Run, type RunRecord } from '#shared/team';
import { type Light, lightOfRun, lightOfStep } from './look';

export interface GraphNode {
  kind: 'end' | 'member' | 'lead';
  name: string;
  light: Light;
  detail?: string;
  /** The row of the timeline that it leads to. */
  row?: string;
}

export const hopRow = (index: number) => `hop-${index}`;
export const stepRow = (index: number) => `step-${index}`;

function memberNodes({ members }: RunRecord['team'], run: Run | undefined): GraphNode[] {
  return members.map(({ name, problem }, member) => {
    const own = run?.hops.filter((each) => each.member === member) ?? [];
    const hop = own.findLast(({ state }) => state === 'running') ?? own.at(-1);
    if (!run || !hop) {
      const unused = run ? 'not called' : 'ready';
      return {
        kind: 'member',
        name,
        light: problem ? 'call-failed' : 'idle',
        detail: problem ? 'unusable' : unused,
      };
    }
    const took = hop.state === 'completed' && hop.endedAt && formatDuration(hop.endedAt - hop.startedAt);
    const detail = [hopLabels[hop.state], own.length > 1 ? plural(own.length, 'call') : took];
    const row = hopRow(run.hops.indexOf(hop));
    return { kind: 'member', name, light: hop.state, detail: detail.filter(Boolean).join(' · '), row };
  });
}

function leadNode({ model, maxSteps }: { model: string; maxSteps: number }, run: Run | undefined): GraphNode {
  const node = { kind: 'lead', name: model } as const;
  const step = run?.steps.at(-1);
  if (!run || !step) return { ...node, light: 'idle', detail: `lead · up to ${maxSteps} steps` };
  const count = run.steps.filter(isAnswered).length + Number(!isAnswered(step));
  return {
    ...node,
    light: step.problem ? lightOfStep(step) : lightOfRun(run.state),
    detail: `lead · step ${count} of ${maxSteps}`,
    row: stepRow(run.steps.length - 1),
  };
}

/** From left to right. Every node is linked with every node of the next column. */
export function columnsOf(team: RunRecord['team'], run: Run | undefined): GraphNode[][] {
  const members = memberNodes(team, run);
  const request: GraphNode = { kind: 'end', name: 'Request', light: run ? 'completed' : 'idle' };
  const result: GraphNode = {
    kind: 'end',
    name: 'Result',
    light: run?.state === 'completed' ? 'completed' : 'idle',
  };
  if (team.lead) return [[request, result], [leadNode(team.lead, run)], members];
  if (team.mode === 'chain') return [[request], ...members.map((node) => [node]), [result]];
  const middle = team.merges ? [members.slice(0, -1), members.slice(-1)] : [members];
  return [[request], ...middle, [result]];
}
