import { useEffect, useState } from 'react';
import type { SearchHit } from '#shared/api/app';
import { type Problem, toProblem } from '#shared/problem';
import { call } from '../api/client';
import { revealTurn } from '../chat/store';
import { goToAgent, showConversation } from '../shell/navigation';
import { inspectInDialog } from '../traffic/exchange-dialog';

const typingMs = 120;
const enoughTrafficHits = 30;

/** Cards and chats come at once, and raw traffic follows a slice at a time. */
export function useSearch(query: string) {
  const [found, setFound] = useState<{
    query: string;
    hits: SearchHit[];
    done: boolean;
    problem?: Problem;
  }>();

  useEffect(() => {
    if (!query) return;
    let active = true;

    async function search() {
      const indexed = await call('workspace.search', { query });
      const traffic: SearchHit[] = [];
      let next: number | undefined;
      let done = false;
      while (active) {
        setFound({ query, hits: [...indexed, ...traffic], done });
        if (done) return;
        const slice = await call('workspace.searchTraffic', { query, next });
        traffic.push(...slice.hits);
        next = slice.next;
        done = next === undefined || traffic.length >= enoughTrafficHits;
      }
    }

    const timer = setTimeout(() => {
      search().catch(
        (error) => active && setFound({ query, hits: [], done: true, problem: toProblem(error) }),
      );
    }, typingMs);
    return () => {
      active = false;
      clearTimeout(timer);
    };
  }, [query]);

  const current = found?.query === query ? found : undefined;
  return { hits: current?.hits ?? [], problem: current?.problem, searching: query !== '' && !current?.done };
}

export function showHit({ kind, agentId, conversationId, turnId, exchangeId, frame }: SearchHit) {
  if (kind === 'traffic' && exchangeId) {
    inspectInDialog({ exchangeId, frame });
  } else if (agentId && conversationId) {
    showConversation(agentId, conversationId);
    goToAgent(agentId, 'chat');
    if (turnId) void revealTurn(conversationId, turnId);
  } else {
    goToAgent(agentId, 'card');
  }
}
