import { Webhook } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { DeliveryVerdict } from '#shared/api/tasks';
import { useAction } from '../api/action';
import { call } from '../api/client';
import { useQuery } from '../api/query';
import { ExchangeView } from '../traffic/exchange-view';
import { Badge, type Tone } from '../ui/badge';
import { Button } from '../ui/button';
import { TextField } from '../ui/field';
import { Form } from '../ui/form';
import { PagedList, usePaging } from '../ui/paged-list';
import { ProblemView } from '../ui/problem';
import { Split } from '../ui/split';
import { Empty } from '../ui/states';
import { formatTime } from '../ui/time';

const verdictTones: Record<DeliveryVerdict, Tone> = {
  accepted: 'ok',
  repeat: 'warn',
  late: 'neutral',
  refused: 'bad',
};

function Controls() {
  const { data: status } = useQuery('receiver.status', {}, ['push']);
  const [address, setAddress] = useState('');
  const [publicUrl, setPublicUrl] = useState('');
  const toggle = useAction(() =>
    status ? call('receiver.stop', {}) : call('receiver.start', { address, publicUrl }),
  );

  return (
    <Form className="flex shrink-0 flex-col gap-2 border-b px-4 py-3" onSubmit={toggle.run}>
      {status ? (
        <div className="flex items-center gap-2">
          <Badge tone="ok">listening</Badge>
          <p className="min-w-0 flex-1 wrap-anywhere">
            On <span className="wire">{status.address}</span>. Agents are told to call{' '}
            <span className="wire">{status.url}</span>.
          </p>
          <Button type="submit" busy={toggle.busy}>
            Stop the receiver
          </Button>
        </div>
      ) : (
        <div className="flex flex-wrap items-end gap-2">
          <TextField
            className="w-56"
            label="Listen on"
            placeholder="127.0.0.1, a free port"
            value={address}
            onChange={setAddress}
          />
          <TextField
            className="w-72"
            label="Public URL"
            placeholder="Of a tunnel or a proxy, if any"
            value={publicUrl}
            onChange={setPublicUrl}
          />
          <Button type="submit" variant="primary" busy={toggle.busy}>
            Start the receiver
          </Button>
        </div>
      )}
      {toggle.problem && <ProblemView problem={toggle.problem} />}
    </Form>
  );
}

export function Receiver() {
  const paging = usePaging();
  const deliveries = useQuery('receiver.deliveries', paging.range, ['traffic', 'push']);
  const [exchangeId, setExchangeId] = useState<number>();
  // Pointing at a frame opens what the agent sent, and not our empty answer.
  const at = useMemo(() => (exchangeId ? { exchangeId, frame: 0 } : undefined), [exchangeId]);
  const list = (
    <PagedList
      label="Deliveries"
      paging={paging}
      query={deliveries}
      rowHeight={30}
      isSelected={(delivery) => delivery.exchangeId === exchangeId}
      onSelect={(delivery) => setExchangeId(delivery.exchangeId)}
      empty={
        <Empty
          icon={Webhook}
          title="No deliveries yet"
          text="Follow a task by push. Every call that arrives shows here, refused ones too."
        />
      }
    >
      {({ at: arrivedAt, verdict, summary }) => (
        <>
          <span className="shrink-0 text-muted tabular-nums">{formatTime(arrivedAt)}</span>
          <span className="w-16 shrink-0">
            <Badge tone={verdictTones[verdict]}>{verdict}</Badge>
          </span>
          <span className="truncate" title={summary}>
            {summary}
          </span>
        </>
      )}
    </PagedList>
  );
  return (
    <>
      <Controls />
      <Split id="deliveries" size="48%" first={list} second={at && <ExchangeView at={at} />} />
    </>
  );
}
