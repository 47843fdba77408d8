import { ChevronLeft, ChevronRight, Inbox } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { Exchange } from '#shared/api/traffic';
import type { Finding } from '#shared/finding';
import { formatBytes, formatCount, formatDuration } from '#shared/format';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { IconButton } from '../ui/button';
import { Findings } from '../ui/findings';
import type { WireRef } from '../ui/inspect';
import { Toolbar } from '../ui/layout';
import { PagedList, usePaging } from '../ui/paged-list';
import { Split } from '../ui/split';
import { Empty, Pending } from '../ui/states';
import { FindingMark } from './finding-mark';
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
  const findings = exchange.findings.filter(({ frame }) => frame === index);
  return (
    <>
      <WireView
        title={title}
        fileName={`response-${exchange.id}-${index + 1}`}
        data={data}
        highlight={highlight}
        readWhole={() => call('traffic.frame', { ...input, whole: true })}
      />
      {findings.length > 0 && (
        <div className="max-h-2/5 shrink-0 overflow-y-auto border-t p-2 text-sm">
          <Findings findings={findings} />
        </div>
      )}
    </>
  );
}

/** A browser cannot lay out a taller list exactly, so a longer stream shows a section at a time. */
const sectionLength = 250_000;

interface SectionProps {
  exchangeId: number;
  /** The index of the section's first frame, and how many it has. */
  start: number;
  total: number;
  findings: Finding[];
  selected: number;
  onSelect(index: number): void;
}

function FrameSection({ exchangeId, start, total, findings, selected, onSelect }: SectionProps) {
  const paging = usePaging();
  const { offset } = paging.range;
  // Frames never change, so a stretch is read again only while it is still filling.
  const limit = Math.max(1, Math.min(paging.range.limit, total - offset));
  const stretch = useQuery('traffic.frames', { exchangeId, offset: start + offset, limit });
  return (
    <PagedList
      label="Frames"
      paging={paging}
      query={{ ...stretch, data: stretch.data && { items: stretch.data.items, total } }}
      rowHeight={26}
      reveal={selected - start}
      isSelected={({ index }) => index === selected}
      onSelect={({ index }) => onSelect(index)}
      empty={<Pending />}
    >
      {(frame) => (
        <>
          <span className="min-w-5 shrink-0 text-right text-muted tabular-nums">{frame.index + 1}</span>
          <span className="w-34 shrink-0 truncate font-medium">{frame.label}</span>
          <span className="wire flex-1 truncate text-muted">{frame.preview}</span>
          <FindingMark findings={findings.filter((finding) => finding.frame === frame.index)} />
          <span className="hidden shrink-0 text-muted tabular-nums @md:block">{formatBytes(frame.size)}</span>
          <span className="min-w-12 shrink-0 text-right text-muted tabular-nums">
            {formatDuration(frame.at)}
          </span>
        </>
      )}
    </PagedList>
  );
}

function Stream({ exchange, at }: { exchange: Exchange; at: WireRef }) {
  const [picked, setPicked] = useState<{ after: WireRef; index: number }>();
  const index = picked?.after === at ? picked.index : (at.frame ?? 0);
  const select = (next: number) => setPicked({ after: at, index: next });
  const start = index - (index % sectionLength);
  const end = Math.min(start + sectionLength, exchange.frameCount);

  const list = (
    <>
      {exchange.frameCount > sectionLength && (
        <Toolbar>
          <span className="flex-1 truncate text-muted">
            Frames {formatCount(start + 1)} to {formatCount(end)}
          </span>
          <IconButton
            small
            label="Earlier frames"
            icon={ChevronLeft}
            disabled={start === 0}
            onClick={() => select(start - 1)}
          />
          <IconButton
            small
            label="Later frames"
            icon={ChevronRight}
            disabled={end === exchange.frameCount}
            onClick={() => select(end)}
          />
        </Toolbar>
      )}
      <FrameSection
        key={start}
        exchangeId={exchange.id}
        start={start}
        total={end - start}
        findings={exchange.findings}
        selected={index}
        onSelect={select}
      />
    </>
  );
  const pointer = index === at.frame ? at.pointer : undefined;
  const frame = <Frame exchange={exchange} index={index} title={`Frame ${index + 1}`} pointer={pointer} />;
  return <Split id="frames" vertical size="40%" first={list} second={frame} />;
}

export function ResponseBody({ exchange, at }: { exchange: Exchange; at: WireRef }) {
  if (exchange.frameCount === 0) {
    return <Empty icon={Inbox} title={exchange.open ? 'Waiting for the response…' : 'No response body'} />;
  }
  if (exchange.response?.framing === 'body')
    return <Frame exchange={exchange} index={0} title="Response body" pointer={at.pointer} />;
  return <Stream exchange={exchange} at={at} />;
}
