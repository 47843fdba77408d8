import { Fragment, use } from 'react';
import type { Outcome } from '#shared/conformance';
import { formatDuration } from '#shared/format';
import { outcomeOfRun, outcomeOfTally, passRateText, type ScenarioRun, type Tally } from '#shared/scenario';
import { Badge, type Tone } from '../ui/badge';
import { Disclosure } from '../ui/disclosure';
import { InspectContext } from '../ui/inspect';
import { Section } from '../ui/layout';
import { formatTime } from '../ui/time';

const tones: Record<Outcome, Tone> = { pass: 'ok', fail: 'bad', skipped: 'neutral' };
const percentiles = ['p50', 'p95', 'p99', 'max'] as const;

export function OutcomeBadge({ outcome }: { outcome: Outcome }) {
  return <Badge tone={tones[outcome]}>{outcome}</Badge>;
}

function TallyLine({ tally, runs }: { tally: Tally; runs: number }) {
  const inspect = use(InspectContext);
  const { turn, expectation, failed, reason, exchangeId } = tally;
  return (
    <div className="flex items-start gap-2 text-sm">
      <span className="w-13 shrink-0">
        <OutcomeBadge outcome={outcomeOfTally(tally)} />
      </span>
      <p className="min-w-0 flex-1 wrap-anywhere">
        Turn {turn}: {expectation}
        {failed > 0 && runs > 1 && ` (failed ${failed} of ${runs})`}
        {reason && <span className="block text-muted">{reason}</span>}
      </p>
      {exchangeId && (
        <button type="button" className="link shrink-0" onClick={() => inspect?.({ exchangeId })}>
          Show the exchange
        </button>
      )}
    </div>
  );
}

export function RunResults({ run, running }: { run: ScenarioRun; running: boolean }) {
  const { startedAt, variableSet, address, complete, interfaces } = run;
  const facts = [formatTime(startedAt), variableSet, address, !complete && !running && 'stopped early'];
  return (
    <Section title="Latest run" text={facts.filter(Boolean).join(' · ')}>
      <table aria-label="Results" className="w-full text-left tabular-nums">
        <thead>
          <tr className="text-sm text-muted *:pb-1 *:font-normal">
            <th scope="col">Interface</th>
            <th scope="col">Pass rate</th>
            {percentiles.map((name) => (
              <th key={name} scope="col" className="w-16 text-right">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {interfaces.map((each, index) => {
            const { name, runs, latency, expectations } = each;
            const lines = (tallies: Tally[]) =>
              tallies.map((tally, at) => <TallyLine key={at} {...{ tally, runs }} />);
            const others = expectations.filter(({ failed }) => failed === 0);
            return (
              <Fragment key={index}>
                <tr className="border-t *:pt-1.5">
                  <th scope="row" className="font-medium wrap-anywhere">
                    {name}
                  </th>
                  <td>
                    <Badge tone={tones[outcomeOfRun({ interfaces: [each], complete: runs > 0 })]}>
                      {passRateText(each)}
                    </Badge>
                  </td>
                  {percentiles.map((percentile) => (
                    <td key={percentile} className="text-right text-sm whitespace-nowrap">
                      {latency ? formatDuration(latency[percentile]) : '–'}
                    </td>
                  ))}
                </tr>
                <tr>
                  <td colSpan={2 + percentiles.length} className="pt-1 pb-1.5">
                    <div className="flex flex-col gap-1">
                      {lines(expectations.filter(({ failed }) => failed > 0))}
                      {runs > 0 && others.length > 0 && (
                        <Disclosure
                          summary={
                            others.length < expectations.length ? 'The other expectations' : 'Expectations'
                          }
                        >
                          {lines(others)}
                        </Disclosure>
                      )}
                    </div>
                  </td>
                </tr>
              </Fragment>
            );
          })}
        </tbody>
      </table>
    </Section>
  );
}
