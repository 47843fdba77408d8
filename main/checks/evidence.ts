import type { TrafficStore } from '#main/workspace/traffic-store';
import { formatCount } from '#shared/format';

/** What proves an outcome, such as a request and its reply. */
export interface Evidence {
  title: string;
  text: string;
  /** By which a finding knows its own. */
  exchangeId?: number;
}

const longest = 4000;

/** Both ends, since a request opens an exchange and a stream's outcome closes it. */
function shorten(text: string): string {
  if (text.length <= longest) return text;
  const left = formatCount(text.length - longest);
  return `${text.slice(0, longest / 2)}\n… ${left} characters left out …\n${text.slice(-longest / 2)}`;
}

/** From the record, which holds no secret. An exchange that has been pruned is left out. */
export async function evidenceOf(traffic: TrafficStore, exchangeIds: number[]): Promise<Evidence[]> {
  const { toTranscript } = await import('#main/traffic/transcript');
  const exchanges = exchangeIds.flatMap((id) => traffic.find(id) ?? []);
  return Promise.all(
    exchanges.map(async (exchange) => ({
      exchangeId: exchange.id,
      title: exchange.purpose.label,
      text: shorten(await toTranscript(traffic, exchange)),
    })),
  );
}
