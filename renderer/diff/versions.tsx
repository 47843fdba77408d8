import { useMemo } from 'react';
import type { Agent } from '#shared/api/agents';
import { formatBytes } from '#shared/format';
import { useQuery } from '../api/query';
import { textOf } from '../card/card-file';
import { Badge } from '../ui/badge';
import { PagedList, usePaging } from '../ui/paged-list';
import { formatTime } from '../ui/time';

/** One version of a card, with its exact bytes. The last one stays while another loads. */
export function useVersion(cardId: number | undefined) {
  const { data, problem } = useQuery('qa.card', cardId === undefined ? undefined : { cardId });
  const version = useMemo(
    () => data && { ...data, label: `Version ${data.number}`, text: textOf(data.base64) },
    [data],
  );
  return { version, problem };
}

interface Props {
  agent: Pick<Agent, 'id' | 'cardId' | 'approvedCardId'>;
  label: string;
  selectedId?: number;
  onSelect(cardId: number): void;
}

const rowHeight = 30;
const rowsInView = 6;

export function VersionList({ agent, label, selectedId, onSelect }: Props) {
  const paging = usePaging();
  const versions = useQuery('qa.versions', { agentId: agent.id, ...paging.range }, ['agents']);
  return (
    <div
      className="flex shrink-0 flex-col"
      style={{ height: Math.min(versions.data?.total ?? 1, rowsInView) * rowHeight }}
    >
      <PagedList
        {...{ label, paging, rowHeight }}
        query={versions}
        isSelected={({ cardId }) => cardId === selectedId}
        onSelect={({ cardId }) => onSelect(cardId)}
        empty={<p className="px-3 text-muted">This agent has no card.</p>}
      >
        {({ cardId, number, firstSeenAt, size }) => (
          <>
            <span className="shrink-0 font-medium">Version {number}</span>
            {cardId === agent.cardId && <Badge>current</Badge>}
            {cardId === agent.approvedCardId && <Badge tone="ok">approved</Badge>}
            <span title={formatBytes(size)} className="flex-1 truncate text-right text-muted">
              {formatTime(firstSeenAt)}
            </span>
          </>
        )}
      </PagedList>
    </div>
  );
}
