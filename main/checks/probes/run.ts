import pLimit from 'p-limit';
import type { LoadedAgent } from '#main/agents/agents';
import type { Services } from '#main/services';
import { agentColumn, type Cell } from '#shared/conformance';
import { AgentTrial, type Examined } from './agent-trial';
import { cardCells } from './card-cells';
import { agentProbes } from './catalogue';
import { InterfaceRun, interfaceRows } from './interface-run';
import { skipped } from './ledger';
import type { Link, Terms } from './link';
import type { PlannedColumn, Rerun } from './plan';
import { type AgentProbe, needsConsent } from './probe';
import { cancelled } from './trial';

const interfacesAtOnce = 6;

export interface Job {
  services: Services;
  agent: LoadedAgent;
  columns: PlannedColumn[];
  terms: Terms;
  rerun?: Rerun;
  report(cells: Cell[]): void;
}

function decide(probe: AgentProbe, examined: Examined, { prompts }: Terms): Cell | Promise<Cell> {
  const version = examined.agent.card.protocolVersion;
  if (!probe.versions.includes(version)) return skipped(probe.id, agentColumn, `Not a rule of ${version}.`);
  if (probe.effect !== 'none' && !prompts) return skipped(probe.id, agentColumn, needsConsent);
  const trial = new AgentTrial(probe, examined);
  return trial.decide(agentColumn, () => probe.run(trial));
}

/** Fills the grid for one agent. Whatever happens, what the probes made is cleaned up before it returns. */
export async function examine({ services, agent, columns, terms, rerun, ...job }: Job): Promise<void> {
  // What a cancelled probe says is of the cancelling, not of the agent.
  const report = (cells: Cell[]) => job.report(cells.filter(({ reason }) => reason !== cancelled));
  const runs = new Map<string, InterfaceRun>();
  for (const { name: column, endpoint } of columns) {
    if (!endpoint) {
      const reason = 'A2A Loupe cannot call this binding, version or address.';
      report(interfaceRows.map((rule) => skipped(rule, column, reason)));
      continue;
    }
    const run = new InterfaceRun({
      services,
      agentId: agent.record.id,
      column,
      endpoint,
      terms,
      wants: (rule) => rerun?.wants(rule, column) ?? true,
      report: (cells) => report(cells.filter((cell) => rerun?.replaces(cell) ?? true)),
    });
    runs.set(column, run);
  }
  report(cardCells(services, agent));

  // All are opened at once, so that silent interfaces cost one wait between them.
  const opened = [...runs].map(([column, run], index) => ({
    column,
    run,
    link: run.open([...runs.values()].slice(0, index)),
  }));
  const links = Promise.allSettled(opened.map(({ link }) => link)).then((results) => {
    const answering = new Map<string, Link>();
    for (const [index, { column }] of opened.entries()) {
      const result = results[index];
      if (result?.status === 'fulfilled' && result.value) answering.set(column, result.value);
    }
    return answering;
  });
  const limit = pLimit(interfacesAtOnce);
  const probed = opened.map(({ run, link }) => link.then(() => limit(() => run.probe())));
  const probing = new AbortController();
  void Promise.allSettled(probed).then(() => probing.abort());
  const { overrides, signal } = terms;
  const examined = { services, agent, links, settings: overrides?.settings, signal, probing: probing.signal };
  const results = await Promise.allSettled([
    ...probed,
    ...agentProbes.map(async (probe) => report([await decide(probe, examined, terms)])),
  ]);
  await Promise.all([...runs.values()].map((run) => run.close()));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}
