import type { A2AClient, CallResult } from '#main/a2a/client';
import type { AgentTarget } from '#main/agents/targets';
import type { Context } from '#main/context';
import { protocolLabel } from '#shared/a2a/protocol';
import type { Problem } from '#shared/problem';
import { parseAddress } from '#shared/url';
import { addressGuesses, bestOf, withFound } from './guesses';
import { type Patient, toPatient } from './patient';
import { answerOf, Prober } from './prober';

/** The Python SDK reads `file_with_bytes` as base64 text, and fails on real bytes. */
function withFileAdvice(problem: Problem, { offered }: Patient, result: CallResult): Problem {
  const { operation, endpoint } = result.reader.call;
  const hasBytes =
    'message' in operation && operation.message.parts.some((part) => 'base64' in part && part.base64);
  const hungUp = result.problem?.code === 'reset' && result.reader.head && !result.reader.event;
  const gaveServerError = result.delivery === 'answered' && answerOf(result) === 'broken';
  const crashed = hungUp || gaveServerError || problem.reason === 'INTERNAL_ERROR';
  if (!hasBytes || !crashed || endpoint.version !== '0.3' || endpoint.binding === 'jsonrpc') return problem;
  const cause = `The attachment may be the cause: on ${protocolLabel(endpoint)} the Python SDK takes a file's bytes for base64 text, which it does not on JSON-RPC.`;
  const others = offered.filter(({ binding }) => binding === 'jsonrpc');
  return {
    ...problem,
    hint: [cause, problem.hint].filter(Boolean).join(' '),
    remedies: others.slice(0, 1).map((other) => ({ label: `Use ${protocolLabel(other)}`, endpoint: other })),
  };
}

/**
 * Adds the next step to the problem of a message that got no answer. After a 404, or with the advertised
 * origin out of reach, a few reads without credentials look for the address that answers.
 */
export async function advise(
  context: Context,
  client: A2AClient,
  target: AgentTarget,
  result: CallResult,
  problem: Problem,
  signal: AbortSignal,
): Promise<Problem> {
  const patient = toPatient(context, target);
  const { shownEndpoint: endpoint, cardUrl } = patient;
  const status = result.reader.head?.status;
  const isMisrouted = problem.code === 'http-status' && (status === 404 || status === 405);
  const isElsewhere =
    result.delivery === 'unsent' &&
    ['dns', 'refused', 'unreachable'].includes(problem.code) &&
    cardUrl !== undefined &&
    cardUrl.origin !== parseAddress(endpoint.url)?.origin;
  if (!isMisrouted && !isElsewhere) return withFileAdvice(problem, patient, result);

  try {
    const guesses = addressGuesses(endpoint, cardUrl, isMisrouted);
    const found = bestOf(await new Prober(client, target, signal).guessAll(guesses));
    return found ? withFound(problem, endpoint, found) : problem;
  } catch {
    // Whatever stopped the search, the failure of the message is still what the user needs to see.
    return problem;
  }
}
