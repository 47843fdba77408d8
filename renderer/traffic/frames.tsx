import { Inbox } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { Exchange } from '#shared/api/traffic';
import { formatBytes, formatDuration } from '#shared/format';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import type { WireRef } from '../ui/inspect';
import { Split } from '../ui/layout';
import { PagedList, usePaging } from '../ui/paged-list';
import { Empty, Pending } from '../ui/states';
import { WireView } from './wire-view';

function Frame({
  exchange,
  index,
  title,
  pointer,
}: {
  exchange: Exchange;
  index: number;
  title: string;
  pointer?: string;
}) {
  const input = { exchangeId: exchange.id, index };
  // A plain body is one frame, which grows until the exchange ends.
  const growing = exchange.open && exchange.response?.framing === 'body';
  const { data, problem } = useQuery('traffic.frame', input, growing ? ['traffic'] : []);
  const highlight = useMemo(() => (pointer ? { pointer } : undefined), [pointer]);
  if (!data) return <Pending problem={problem} />;
  return (
    <WireView
      title={title}
      fileName={`response-${exchange.id}-${index + 1}`}
      data={data}
      highlight={highlight}
      readWhole={() => call('traffic.frame', { ...input, whole: true })}
    />
  );
}

function Stream({ exchange, at }: { exchange: Exchange; at: WireRef }) {
  const [picked, setPicked] = useState<{ after: WireRef; index: number }>();
  const index = picked?.after === at ? picked.index : (at.frame ?? 0);
  const paging = usePaging();
  // Frames never change, so a stretch is read again only while it is still filling.
  const { offset, limit } = paging.range;
  const stretch = useQuery('traffic.frames', {
    exchangeId: exchange.id,
    offset,
    limit: Math.max(1, Math.min(limit, exchange.frameCount - offset)),
  });
  const frames = {
    ...stretch,
    data: stretch.data && { items: stretch.data.items, total: exchange.frameCount },
  };
  const list = (
    <PagedList
      label="Frames"
      paging={paging}
      query={frames}
      rowHeight={26}
      reveal={at.frame}
      isSelected={(frame) => frame.index === index}
      onSelect={(frame) => setPicked({ after: at, index: frame.index })}
      empty={<Pending />}
    >
      {(frame) => (
        <>
          <span className="min-w-5 shrink-0 text-right text-muted tabular-nums">{frame.index + 1}</span>
          <span className="w-34 shrink-0 truncate font-medium">{frame.label}</span>
          <span className="wire flex-1 truncate text-muted">{frame.preview}</span>
          <span className="hidden shrink-0 text-muted tabular-nums @md:block">{formatBytes(frame.size)}</span>
          <span className="min-w-12 shrink-0 text-right text-muted tabular-nums">
            {formatDuration(frame.at)}
          </span>
        </>
      )}
    </PagedList>
  );
  const pointer = index === at.frame ? at.pointer : undefined;
  return (
    <Split
      id="frames"
      vertical
      size="40%"
      first={list}
      second={<Frame exchange={exchange} index={index} title={`Frame ${index + 1}`} pointer={pointer} />}
    />
  );
}

export function ResponseBody({ exchange, at }: { exchange: Exchange; at: WireRef }) {
  if (exchange.frameCount === 0) {
    return <Empty icon={Inbox} title={exchange.open ? 'Waiting for the response…' : 'No response body'} />;
  }
  if (exchange.response?.framing === 'body')
    return <Frame exchange={exchange} index={0} title="Response body" pointer={at.pointer} />;
  return <Stream exchange={exchange} at={at} />;
}
