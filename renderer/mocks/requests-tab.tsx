import { Eraser, Inbox } from 'lucide-react';
import { useState } from 'react';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Mock, MockRequest, MockStatus } from '#shared/api/mocks';
import { plural } from '#shared/format';
import { mockCredential } from '#shared/mock';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { FindingMark } from '../traffic/finding-mark';
import { Badge } from '../ui/badge';
import { IconButton, Spinner } from '../ui/button';
import { CodeView } from '../ui/code';
import { Disclosure } from '../ui/disclosure';
import { Findings } from '../ui/findings';
import { prettyJson } from '../ui/json-text';
import { Facts, Toolbar } from '../ui/layout';
import { PagedList, usePaging } from '../ui/paged-list';
import { Split } from '../ui/split';
import { Empty } from '../ui/states';
import { formatTime } from '../ui/time';
import { report } from '../ui/toast';

function Status({ request: { status, refusal } }: { request: MockRequest }) {
  if (!status) return <Spinner />;
  const isWell = !refusal && /^(OK|[23]\d\d)$/.test(status);
  return <Badge tone={isWell ? 'ok' : 'bad'}>{status}</Badge>;
}

function RequestView({ request }: { request: MockRequest }) {
  const [highlight, setHighlight] = useState<{ pointer: string }>();
  const { verb, path, headers, body, truncated, findings, refusal } = request;
  const json = prettyJson(body);
  return (
    <section aria-label="Request" className="flex min-h-0 flex-1 flex-col">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls. */}
      <div tabIndex={0} className="flex max-h-[65%] shrink-0 flex-col gap-2 overflow-y-auto border-b p-3">
        <p className="wire wrap-anywhere">
          {verb} {path}
        </p>
        <Disclosure summary={plural(headers.length, 'header')}>
          <Facts wire rows={headers} />
        </Disclosure>
        {refusal && <p className="wrap-anywhere text-bad">Refused: {refusal}</p>}
        <Findings findings={findings} onLocate={(pointer) => setHighlight({ pointer })} />
        {truncated && <p className="text-sm text-muted">Only the start of the body is kept.</p>}
      </div>
      {body ? (
        <CodeView label="Request body" text={json ?? body} plain={!json} highlight={highlight} />
      ) : (
        <p className="m-auto p-4 text-muted">It has no body.</p>
      )}
    </section>
  );
}

/** A gateway has no card to lead a client to its endpoint. */
const addressOf = ({ url, endpoints }: MockStatus) =>
  endpoints.find(({ version }) => version === 'gateway')?.url ?? url;

export function RequestsTab({ mock: { id: mockId, status, settings } }: { mock: Mock }) {
  const paging = usePaging();
  const requests = useQuery('mocks.requests', { mockId, ...paging.range }, ['mocks', 'traffic']);
  const [pickedId, setPickedId] = useState<number>();
  if (!status)
    return (
      <Empty icon={Inbox} title="The mock is stopped" text="Start it to see the requests that it gets." />
    );
  const items = requests.data?.items ?? [];
  const shown = items.find(({ id }) => id === pickedId) ?? items[0];

  const list = (
    <>
      <Toolbar>
        <span className="flex-1 truncate text-muted">
          {plural(requests.data?.total ?? 0, 'request')}
          {status.needsCredential &&
            !settings.anyCredential &&
            `. Calls need the credential ${mockCredential}`}
        </span>
        <IconButton
          small
          label="Clear the requests"
          icon={Eraser}
          onClick={() => report(call('mocks.clearRequests', { mockId }))}
        />
      </Toolbar>
      <PagedList
        label="Requests"
        paging={paging}
        query={requests}
        rowHeight={30}
        isSelected={({ id }) => id === shown?.id}
        onSelect={({ id }) => setPickedId(id)}
        empty={
          <Empty
            icon={Inbox}
            title="No requests yet"
            text={`Point your client at ${addressOf(status)}. What it sends shows here, with what is wrong in it.`}
          />
        }
      >
        {(request) => (
          <>
            <span className="flex max-w-28 min-w-10 shrink-0">
              <Status request={request} />
            </span>
            <span className="flex-1 truncate font-medium">
              {request.method ?? `${request.verb} ${request.path}`}
            </span>
            <FindingMark findings={request.findings} />
            {request.binding && request.version && (
              <span className="shrink-0 text-muted">
                {protocolLabel({ binding: request.binding, version: request.version })}
              </span>
            )}
            <span className="shrink-0 text-muted tabular-nums">{formatTime(request.at)}</span>
          </>
        )}
      </PagedList>
    </>
  );
  return (
    <Split
      id="mock-requests"
      vertical
      size="28%"
      first={list}
      second={shown && <RequestView key={shown.id} request={shown} />}
    />
  );
}
