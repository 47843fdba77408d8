export const completes = { kind: 'state', state: 'completed' };

/** Saves a scenario, and gives what runs it and returns the run. */
export async function scenarioFor(app, agentId, turns, fields = {}) {
  const scenario = { name: 'Smoke', turns, ...fields };
  const scenarioId = await app.call('scenarios.save', { agentId, scenario });
  const latest = () => app.call('scenarios.latestRun', { scenarioId });
  const run = (options = {}) => app.call('scenarios.run', { scenarioId, ...options }).then(latest);
  return { scenarioId, scenario, run, latest };
}

export const failuresOf = (run) =>
  run.interfaces.flatMap(({ expectations }) => expectations.flatMap(({ reason }) => reason ?? []));

export const importInto = (app, content, options = {}) => {
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 2);
  const base64 = Buffer.from(text).toString('base64');
  return app.call('portable.import', { fileName: 'team.json', base64, ...options });
};
