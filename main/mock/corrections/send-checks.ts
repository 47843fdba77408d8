import { type Message, type Part, Role, type Task } from '@a2a-js/sdk';
import {
  ContentTypeNotSupportedError,
  RequestMalformedError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import { isInterrupted, isTerminal } from '#shared/a2a/model';
import type { Card } from '#shared/card/model';
import { excerpt, formatBytes } from '#shared/format';
import { limits } from '#shared/limits';
import { stateOf } from '../states';

/** The SDK starts a task for a message with no role, no parts or an empty part (§3.3.2). */
export function checkMessage(message: Message | undefined, card: Card): asserts message is Message {
  if (!message?.messageId) throw new RequestMalformedError('A message with a messageId is required.');
  if (message.role !== Role.ROLE_USER)
    throw new RequestMalformedError('The message must have the user role.');
  if (message.parts.length === 0) throw new RequestMalformedError('The message needs at least one part.');
  const modes = [...card.inputModes, ...card.skills.flatMap((skill) => skill.inputModes)];
  for (const part of message.parts) checkPart(part, modes);
}

function checkPart({ content, mediaType }: Part, modes: string[]): void {
  if (!content) throw new RequestMalformedError('A part must hold text, a file or data.');
  if (content.$case === 'url' && !URL.canParse(content.value)) {
    throw new RequestMalformedError(`The file address "${excerpt(content.value)}" is not a URL.`);
  }
  if (content.$case === 'raw' && content.value.length > limits.attachmentBytes) {
    throw new RequestMalformedError(
      `A file is larger than the limit of ${formatBytes(limits.attachmentBytes)}.`,
    );
  }
  if (mediaType && modes.length > 0 && !modes.some((mode) => covers(mode, mediaType))) {
    throw new ContentTypeNotSupportedError(
      `This agent does not take ${excerpt(mediaType)}. It takes ${modes.join(', ')}.`,
    );
  }
}

/** The SDK's own check knows nothing of wildcards, letter case or parameters. */
function covers(mode: string, mediaType: string): boolean {
  const essence = (type: string) => type.replace(/;.*/s, '').trim().toLowerCase();
  const type = essence(mediaType);
  const [family, subtype] = type.split('/');
  // Older cards write a mode as `text` or `json`, or as `file` for any.
  return [type, `${family}/*`, '*/*', family, subtype, 'file'].includes(essence(mode));
}

export function checkHistoryLength(historyLength: number | undefined): void {
  if ((historyLength ?? 0) < 0) throw new RequestMalformedError('historyLength must not be negative.');
}

export function checkUnfinished(task: Task): void {
  if (isTerminal(stateOf(task))) {
    throw new UnsupportedOperationError(`Task ${task.id} has finished. Get it, or start a new task.`);
  }
}

export function checkContinues(message: Message, task: Task): void {
  checkUnfinished(task);
  if (message.contextId && message.contextId !== task.contextId) {
    throw new RequestMalformedError(`Task ${task.id} belongs to context ${task.contextId}.`);
  }
  if (!isInterrupted(stateOf(task))) {
    throw new UnsupportedOperationError(`Task ${task.id} is still working. Wait for it, or cancel it.`);
  }
}
