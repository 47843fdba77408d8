import type { Exchange } from '#shared/api/traffic';
import { Badge, type Tone } from '../ui/badge';

function statusOf({ response, grpcStatus, problem, open, refused }: Exchange): [label: string, tone: Tone] {
  if (open) return ['live', 'accent'];
  if (grpcStatus) return [grpcStatus.name, grpcStatus.code === 0 ? 'ok' : 'bad'];
  if (!response?.status) return problem?.code === 'cancelled' ? ['stopped', 'neutral'] : ['failed', 'bad'];
  const label = String(response.status);
  if (response.status >= 400 || refused) return [label, 'bad'];
  return [label, problem || response.status >= 300 ? 'warn' : 'ok'];
}

/** `neutral` is for a place where an error may be the right answer. */
export function ExchangeStatus({ exchange, neutral }: { exchange: Exchange; neutral?: boolean }) {
  const [label, tone] = statusOf(exchange);
  return (
    <Badge tone={neutral ? 'neutral' : tone} title={label}>
      {label}
    </Badge>
  );
}
