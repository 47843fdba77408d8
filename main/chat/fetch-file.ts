import { networkOptionsOf } from '#main/agents/card-access';
import { secretValues } from '#main/auth/agent-secrets';
import type { Context } from '#main/context';
import { headerValue } from '#shared/headers';
import { limits } from '#shared/limits';
import { Failure } from '#shared/problem';

/** Fetches a file that an agent gave by URL. The agent chose that URL, so no credential goes with it. */
export async function fetchFile(
  { net, workspace, secrets }: Context,
  agentId: string,
  url: string,
  signal?: AbortSignal,
): Promise<{ base64: string; mediaType?: string }> {
  const agent = workspace.agents.get(agentId);
  const { status, head, body, exchangeId } = await net.read({
    purpose: { label: 'File', agentId },
    method: 'GET',
    url,
    headers: [],
    secrets: secretValues(await secrets.of(agent)),
    network: networkOptionsOf(agent.settings),
    kind: 'read',
    timeout: { ms: limits.silenceTimeoutMs, of: 'silence' },
    limit: { bytes: limits.attachmentBytes, of: 'an attachment' },
    signal,
  });
  if (status >= 300) {
    throw new Failure({
      code: 'http-status',
      message: `The file's address answered HTTP ${status}.`,
      exchangeId,
    });
  }
  return {
    base64: body.toString('base64'),
    mediaType: headerValue(head.headers, 'content-type')?.split(';')[0],
  };
}
