import type { KeyboardEvent } from 'react';

/** Safari ends the composition before its last key comes, and marks that key with this code. */
const composingKeyCode = 229;

/** Enter, unless it breaks the line or belongs to an input method. */
export function isSendKey({ key, shiftKey, keyCode, nativeEvent }: KeyboardEvent): boolean {
  return key === 'Enter' && !shiftKey && !nativeEvent.isComposing && keyCode !== composingKeyCode;
}
