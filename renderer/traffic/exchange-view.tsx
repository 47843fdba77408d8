import { CircleCheck, Inbox } from 'lucide-react';
import { useMemo, useState } from 'react';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Exchange } from '#shared/api/traffic';
import { formatDuration } from '#shared/format';
import { headerValue } from '#shared/headers';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { CopyButton } from '../ui/button';
import { openDialog } from '../ui/dialog';
import { Findings } from '../ui/findings';
import { InspectContext, type WireRef } from '../ui/inspect';
import { Facts, Page, Section } from '../ui/layout';
import { ProblemView } from '../ui/problem';
import { Empty, Pending } from '../ui/states';
import { Tabs } from '../ui/tabs';
import { ExchangeMenu } from './exchange-menu';
import { ResponseBody } from './frames';
import { ResendDialog, StopResend } from './resend-dialog';
import { ExchangeStatus } from './status';
import { TimingView } from './timing';
import { TlsView } from './tls';
import { WireView } from './wire-view';

function RequestBody({ exchangeId, pointer }: { exchangeId: number; pointer?: string }) {
  const { data, problem } = useQuery('traffic.requestBody', { exchangeId });
  const highlight = useMemo(() => (pointer ? { pointer } : undefined), [pointer]);
  if (data === undefined) return <Pending problem={problem} />;
  if (data === null) return <Empty icon={Inbox} title="No request body" />;
  return (
    <WireView
      title="Request body"
      fileName={`request-${exchangeId}`}
      data={data}
      highlight={highlight}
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

function ExchangeFindings({ exchange: { findings, judged } }: { exchange: Exchange }) {
  if (findings.length === 0)
    return <Empty icon={CircleCheck} title={judged ? 'No findings' : 'No findings so far'} />;
  return (
    <Page label="Findings">
      <Findings findings={findings} />
    </Page>
  );
}

function Summary({ exchange }: { exchange: Exchange }) {
  const { id, purpose, request, timing, problem } = exchange;
  const traceId = headerValue(request.headers, 'traceparent')?.split('-')[1];
  const facts = [
    purpose.resendOf && 'Resent',
    purpose.protocol && protocolLabel(purpose.protocol),
    timing.end !== undefined && formatDuration(timing.end),
  ];
  return (
    <div className="@container flex shrink-0 flex-col px-3 pt-2 pb-0.5">
      <div className="-mr-1.5 mb-0.5 flex items-center gap-2">
        <ExchangeStatus exchange={exchange} />
        <h2 className="flex-1 truncate font-medium">{purpose.label}</h2>
        <span className="hidden shrink-0 text-sm text-muted @sm:block">
          {facts.filter(Boolean).join(' · ')}
        </span>
        {exchange.open && <StopResend exchangeId={id} />}
        <ExchangeMenu
          exchange={exchange}
          onResend={() => openDialog(<ResendDialog exchangeId={id} View={ExchangeView} />)}
        />
      </div>
      <p className="wire truncate text-muted" title={request.url}>
        {request.method} {request.url}
      </p>
      {traceId && (
        <div className="flex items-center gap-1 text-muted">
          <span className="wire truncate">Trace {traceId}</span>
          <CopyButton label="Copy the trace id" text={() => traceId} />
        </div>
      )}
      {problem && (
        <ProblemView warning={problem.code === 'cancelled'} problem={{ message: problem.message }} />
      )}
    </div>
  );
}

/** Where a finding or a hit leads. What the agent sent in a push delivery is the request. */
function tabOf({ frame, pointer }: WireRef, { purpose }: Exchange): string | undefined {
  if (frame === undefined && pointer === undefined) return undefined;
  return purpose.delivery ? 'request' : 'response';
}

interface LoadedProps {
  at: WireRef;
  picked?: { after: WireRef; tab: string };
  onTab(id: string): void;
}

function Loaded({ at, picked, onTab }: LoadedProps) {
  const { data: exchange, problem } = useQuery('traffic.get', { exchangeId: at.exchangeId }, ['traffic']);
  if (!exchange || problem?.code === 'not-found') return <Pending problem={problem} />;

  const { purpose, response, findings } = exchange;
  const streams = response !== undefined && response.framing !== 'body';
  const tabs = [
    { id: 'response', title: 'Response', count: streams ? exchange.frameCount : undefined },
    { id: 'request', title: 'Request' },
    { id: 'headers', title: 'Headers' },
    { id: 'timing', title: 'Timing' },
    ...(response?.tls ? [{ id: 'tls', title: 'TLS' }] : []),
    { id: 'findings', title: 'Findings', count: findings.length || undefined },
  ];
  // A tab stays chosen from one exchange to the next, until something points at a frame.
  const wanted = picked?.after === at ? picked.tab : (tabOf(at, exchange) ?? picked?.tab);
  const tab = tabs.find(({ id }) => id === wanted)?.id ?? (purpose.delivery ? 'request' : 'response');
  return (
    <>
      <Summary exchange={exchange} />
      <Tabs small label="Exchange" items={tabs} value={tab} onChange={onTab}>
        {tab === 'response' && <ResponseBody exchange={exchange} at={at} />}
        {tab === 'request' && (
          <RequestBody exchangeId={exchange.id} pointer={purpose.delivery && at.pointer} />
        )}
        {tab === 'headers' && <Headers exchange={exchange} />}
        {tab === 'timing' && (
          <Page label="Timing">
            <TimingView exchange={exchange} />
          </Page>
        )}
        {tab === 'tls' && response?.tls && <TlsView tls={response.tls} />}
        {tab === 'findings' && <ExchangeFindings exchange={exchange} />}
      </Tabs>
    </>
  );
}

/** Keep `at` the same object between renders: a new one goes back to its frame. */
export function ExchangeView({ at: given }: { at: WireRef }) {
  const [picked, setPicked] = useState<LoadedProps['picked']>();
  const [pointed, setPointed] = useState<{ after: WireRef; at: WireRef }>();
  const at = pointed?.after === given ? pointed.at : given;

  function point(ref: WireRef) {
    setPointed({ after: given, at: ref });
    // A finding with no place in a body is about the head.
    if (ref.frame === undefined && ref.pointer === undefined) setPicked({ after: ref, tab: 'headers' });
  }

  return (
    <InspectContext value={point}>
      <Loaded key={at.exchangeId} at={at} picked={picked} onTab={(tab) => setPicked({ after: at, tab })} />
    </InspectContext>
  );
}
