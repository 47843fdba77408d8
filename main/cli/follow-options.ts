import type { Command } from 'commander';
import type { Services } from '#main/services';
import type { FollowMode } from '#shared/api/chat';
import { fail } from '#shared/problem';
import { oneOf } from './options';
import { tell } from './output';

export const followMode = oneOf<FollowMode>(['subscribe', 'poll', 'push'], {
  subscription: 'subscribe',
  polling: 'poll',
});

export interface ReceiverFlags {
  pushListen?: string;
  pushUrl?: string;
}

export function withReceiverOptions(command: Command): Command {
  return command
    .option('--push-listen <address>', 'host:port for the push receiver (default: a free port on loopback)')
    .option('--push-url <url>', 'the public URL at which the agent reaches the push receiver');
}

export async function startReceiver(
  services: Services,
  by: FollowMode | undefined,
  { pushListen, pushUrl }: ReceiverFlags,
): Promise<void> {
  if (by !== 'push') {
    if (pushListen || pushUrl)
      fail('invalid-input', '--push-listen and --push-url are for following by push.');
    return;
  }
  await listenForPush(services, { pushListen, pushUrl });
}

export async function listenForPush(
  services: Services,
  { pushListen, pushUrl }: ReceiverFlags,
): Promise<void> {
  const { PushReceiver } = await import('#main/tasks/receiver');
  const { url } = await services.use(PushReceiver).start({ address: pushListen, publicUrl: pushUrl });
  tell(`Receiving push notifications at ${url}`);
}
