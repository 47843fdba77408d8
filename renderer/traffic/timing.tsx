import clsx from 'clsx';
import { use } from 'react';
import type { Burst, Exchange } from '#shared/api/traffic';
import { formatBytes, formatCount, formatDuration } from '#shared/format';
import { useQuery } from '../api/query';
import { InspectContext } from '../ui/inspect';
import { Facts, Section } from '../ui/layout';
import { formatTime } from '../ui/time';

interface Step {
  name: string;
  /** When the step before it ended. */
  waitsFrom: number;
  from: number;
  to: number;
  colour: string;
  frame?: number;
}

function stepsOf({ timing, response }: Exchange, bursts: Burst[]): Step[] {
  const steps: Step[] = [];
  function add(name: string, colour: string, to: number | undefined, burst?: Burst) {
    const waitsFrom = steps.at(-1)?.to ?? 0;
    if (to !== undefined)
      steps.push({ name, colour, waitsFrom, from: burst?.from ?? waitsFrom, to, frame: burst?.firstFrame });
  }
  add('Connecting', 'bg-warn', timing.connected);
  add('TLS handshake', 'bg-ok', timing.secured);
  add('First byte', 'bg-muted', timing.firstByte);
  for (const burst of bursts) {
    const [first, last] = [burst.firstFrame, burst.lastFrame].map((index) => formatCount(index + 1));
    add(first === last ? `Frame ${first}` : `Frames ${first}–${last}`, 'bg-primary', burst.to, burst);
  }
  if (response?.framing === 'body') add('Receiving', 'bg-primary', timing.end);
  else add('Until it ended', 'bg-muted', timing.end);
  return steps;
}

function Bar({ step: { waitsFrom, from, to, colour, frame }, total }: { step: Step; total: number }) {
  const span = (start: number, end: number) => ({
    left: `min(${(start / total) * 100}%, 100% - 3px)`,
    width: `${((end - start) / total) * 100}%`,
  });
  return (
    <>
      <td className="w-full px-3">
        <div className="relative h-2.5">
          <span className="absolute top-1 h-0.5 bg-edge" style={span(waitsFrom, from)} />
          <span className={clsx('absolute h-full min-w-0.75 rounded-xs', colour)} style={span(from, to)} />
        </div>
      </td>
      <td className="text-right text-muted">{frame !== undefined && formatDuration(from - waitsFrom)}</td>
      <td className="pl-3 text-right">{formatDuration(to - from)}</td>
    </>
  );
}

export function TimingView({ exchange }: { exchange: Exchange }) {
  const { id: exchangeId, timing, response, open } = exchange;
  const inspect = use(InspectContext);
  const streams = response !== undefined && response.framing !== 'body';
  const bursts =
    useQuery('traffic.bursts', streams ? { exchangeId } : undefined, open ? ['traffic'] : []).data ?? [];
  const steps = stepsOf(exchange, bursts);
  const total = Math.max(1, ...steps.map(({ to }) => to));

  return (
    <>
      <Facts
        rows={[
          ['Started', formatTime(exchange.startedAt)],
          ['In all', timing.end === undefined ? undefined : formatDuration(timing.end)],
          ['Received', formatBytes(exchange.responseBytes)],
          ['Connection', response && timing.connected === undefined ? 'Already open' : undefined],
        ]}
      />
      <Section
        title="Waterfall"
        text={streams ? 'The frames are grouped between their longest gaps.' : undefined}
      >
        <table aria-label="Waterfall" className="text-sm leading-6 whitespace-nowrap tabular-nums">
          <thead className="text-muted *:*:font-normal">
            <tr>
              <th className="text-left">Step</th>
              <td />
              {streams ? <th className="text-right">Gap</th> : <td />}
              <th className="text-right">Took</th>
            </tr>
          </thead>
          <tbody>
            {steps.map((step) => (
              <tr key={step.name}>
                <th scope="row" className="text-left font-normal">
                  {step.frame === undefined ? (
                    step.name
                  ) : (
                    <button
                      type="button"
                      className="link"
                      onClick={() => inspect?.({ exchangeId, frame: step.frame })}
                    >
                      {step.name}
                    </button>
                  )}
                </th>
                <Bar step={step} total={total} />
              </tr>
            ))}
          </tbody>
        </table>
      </Section>
    </>
  );
}
