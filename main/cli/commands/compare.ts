import { Command } from 'commander';
import type { Services } from '#main/services';
import { Comparisons } from '#main/tasks/compare';
import type { Callee } from '#main/tasks/tasks';
import { protocolLabel } from '#shared/a2a/protocol';
import { excerpt, formatDuration } from '#shared/format';
import { fail } from '#shared/problem';
import { type CallOptions, withCallOptions } from '../call-options';
import { withCallee } from '../callee';
import { errorJson, exitCodes, print, printJson } from '../output';
import { targetHelp } from '../target';
import { resultOf } from '../turn-report';

interface Options extends CallOptions {
  stream?: boolean;
}

function compare(target: string, text: string, options: Options): Promise<void> {
  if (options.binding || options.protocol || options.endpoint || options.tenant) {
    fail('invalid-input', 'compare calls every interface as the card gives it.', 'To pick one, use send.');
  }
  const work = async (services: Services, callee: Callee) => {
    const comparisons = services.use(Comparisons);
    const stopping = new AbortController();
    process.once('SIGINT', () => stopping.abort());
    await comparisons.run({ ...callee, text, stream: options.stream }, stopping.signal);

    const results = (comparisons.latest(callee.agentId)?.rows ?? []).map(
      ({ turn, totalMs = 0, differs }) => ({
        ...resultOf(turn),
        ms: totalMs,
        differs,
        error: turn.problem && errorJson(turn.problem),
      }),
    );
    if (results.some(({ differs, error }) => error || differs.length > 0)) process.exitCode = exitCodes.no;
    if (options.json) return printJson({ results });
    for (const {
      binding,
      protocolVersion: version,
      state = 'no answer',
      ms,
      differs,
      error,
      text: answer,
    } of results) {
      const columns = [
        protocolLabel({ binding, version }).padEnd(14),
        state.padEnd(14),
        formatDuration(ms).padStart(7),
      ];
      const verdict = differs.length > 0 ? `differs in ${differs.join(', ')}` : 'same';
      print(`${[...columns, verdict, excerpt(error?.message ?? answer, 60)].join('  ')}\n`);
    }
  };
  // The timings come from the record.
  return withCallee(target, options, work, { recordsTraffic: true });
}

export const command = withCallOptions(new Command('compare'))
  .description('Send one message over every interface, and show where the answers differ.')
  .argument('<target>', targetHelp)
  .argument('<text>', 'the message')
  .option('--stream', 'stream, though the card does not offer it')
  .option('--no-stream', 'make plain calls')
  .action(compare);
