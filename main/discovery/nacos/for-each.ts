import pLimit from 'p-limit';
import { failIfCancelled } from '#shared/problem';

/** An agent takes four round trips. With fewer under way, a scan of quick agents waits on them. */
const agentsAtOnce = 512;

/** Lets all of the work end before any failure is thrown, so that none of it outlives the call. */
export async function forEach<Item>(
  items: Item[],
  signal: AbortSignal | undefined,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const limit = pLimit(agentsAtOnce);
  const results = await Promise.allSettled(
    items.map((item) => limit(() => (signal?.aborted ? undefined : work(item)))),
  );
  failIfCancelled(signal);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}
