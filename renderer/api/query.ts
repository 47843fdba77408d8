import { useEffect, useState } from 'react';
import type { CallInput, CallName, CallOutput, Topic } from '#shared/api/index';
import { type Problem, toProblem } from '#shared/problem';
import { call, onChange } from './client';

export interface Query<Data> {
  /** The last answer. It stays while another input loads, so give a view of another thing its own `key`. */
  data?: Data;
  problem?: Problem;
  /** The answer is not yet for the present input. */
  stale: boolean;
}

/** A stream changes the traffic many times a second. Reading it again this often looks live enough. */
const restMs = 150;

/** Calls, and calls again whenever one of the topics changes. With no input it calls nothing. */
export function useQuery<Name extends CallName>(
  name: Name,
  input: CallInput<Name> | undefined,
  topics: Topic[] = [],
): Query<CallOutput<Name>> {
  const key = JSON.stringify(input) as string | undefined;
  const topicKey = topics.join();
  const [answer, setAnswer] = useState<{ key?: string; data?: CallOutput<Name>; problem?: Problem }>({});

  // biome-ignore lint/correctness/useExhaustiveDependencies: the two keys compare input and topics by value
  useEffect(() => {
    if (!input) return;
    let active = true;
    let busy = false;
    let wanted = false;

    const load = async () => {
      wanted = true;
      if (busy) return;
      busy = true;
      while (wanted && active) {
        wanted = false;
        try {
          const data = await call(name, input);
          if (active) setAnswer({ key, data });
        } catch (error) {
          const problem = toProblem(error);
          if (active) setAnswer((last) => ({ key, problem, data: last.key === key ? last.data : undefined }));
        }
        if (topics.includes('traffic')) await new Promise((resolve) => setTimeout(resolve, restMs));
      }
      busy = false;
    };

    void load();
    const stop = onChange(topics, load);
    return () => {
      active = false;
      stop();
    };
  }, [name, key, topicKey]);

  if (!input) return { stale: false };
  return { data: answer.data, problem: answer.problem, stale: answer.key !== key };
}
