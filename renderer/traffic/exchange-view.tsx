import { Inbox } from 'lucide-react';
import { useState } from 'react';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Exchange } from '#shared/api/traffic';
import { formatDuration } from '#shared/format';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import type { WireRef } from '../ui/inspect';
import { Facts, Page, Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { Empty, Pending } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { ResponseBody } from './frames';
import { ExchangeStatus } from './status';
import { TimingView } from './timing';
import { WireView } from './wire-view';

function RequestBody({ exchangeId }: { exchangeId: number }) {
  const { data, problem } = useQuery('traffic.requestBody', { exchangeId });
  if (data === undefined) return <Pending problem={problem} />;
  if (data === null) return <Empty icon={Inbox} title="No request body" />;
  return (
    <WireView
      title="Request body"
      fileName={`request-${exchangeId}`}
      data={data}
      readWhole={() => call('traffic.requestBody', { exchangeId, whole: true })}
    />
  );
}

function Headers({ exchange: { request, response, trailers = [], grpcStatus } }: { exchange: Exchange }) {
  const statusLine = response?.status ? `${response.status} ${response.statusText ?? ''}` : undefined;
  return (
    <Page label="Headers">
      <Section title="Request" text={`${request.method} ${request.url}`}>
        <Facts wire rows={request.headers} />
      </Section>
      {response && (
        <Section title="Response" text={statusLine}>
          <Facts wire rows={response.headers} />
        </Section>
      )}
      {(trailers.length > 0 || grpcStatus) && (
        <Section
          title="Trailers"
          text={grpcStatus && `${grpcStatus.code} ${grpcStatus.name} ${grpcStatus.details}`}
        >
          <Facts wire rows={trailers} />
        </Section>
      )}
    </Page>
  );
}

function Loaded({ at, tab, onTab }: { at: WireRef; tab: string; onTab(id: string): void }) {
  const { data: exchange, problem } = useQuery('traffic.get', { exchangeId: at.exchangeId }, ['traffic']);

  if (!exchange || problem?.code === 'not-found') return <Pending problem={problem} />;

  const { purpose, request, response, timing } = exchange;
  const streams = response !== undefined && response.framing !== 'body';
  const tabs = [
    { id: 'response', title: 'Response', count: streams ? exchange.frameCount : undefined },
    { id: 'request', title: 'Request' },
    { id: 'headers', title: 'Headers' },
    { id: 'timing', title: 'Timing' },
  ];
  return (
    <>
      <div className="@container flex shrink-0 flex-col gap-1 px-3 pt-2.5 pb-0.5">
        <div className="flex items-center gap-2">
          <ExchangeStatus exchange={exchange} />
          <h2 className="truncate font-medium">{purpose.label}</h2>
          <span className="ml-auto hidden shrink-0 text-sm text-muted @sm:block">
            {[
              purpose.protocol && protocolLabel(purpose.protocol),
              timing.end !== undefined && formatDuration(timing.end),
            ]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </div>
        <p className="wire truncate text-muted" title={request.url}>
          {request.method} {request.url}
        </p>
        {exchange.problem && (
          <ProblemView
            warning={exchange.problem.code === 'cancelled'}
            problem={{ message: exchange.problem.message }}
          />
        )}
      </div>
      <Tabs small label="Exchange" items={tabs} value={tab} onChange={onTab}>
        {tab === 'response' && <ResponseBody exchange={exchange} at={at} />}
        {tab === 'request' && <RequestBody exchangeId={exchange.id} />}
        {tab === 'headers' && <Headers exchange={exchange} />}
        {tab === 'timing' && (
          <Page label="Timing">
            <TimingView exchange={exchange} />
          </Page>
        )}
      </Tabs>
    </>
  );
}

/** Keep `at` the same object between renders: a new one goes back to its frame. */
export function ExchangeView({ at }: { at: WireRef }) {
  // A tab stays chosen from one exchange to the next, until something points at a frame.
  const [picked, setPicked] = useState({ after: at, tab: 'response' });
  const tab = picked.after === at || at.frame === undefined ? picked.tab : 'response';
  return <Loaded key={at.exchangeId} at={at} tab={tab} onTab={(id) => setPicked({ after: at, tab: id })} />;
}
