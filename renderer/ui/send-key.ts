import type { KeyboardEvent } from 'react';

/** Safari ends the composition before its last key comes, and marks that key with this code. */
const composingKeyCode = 229;

/** Enter, unless it breaks the line or belongs to an input method. */
function isSendKey({ key, shiftKey, keyCode, nativeEvent }: KeyboardEvent): boolean {
  return key === 'Enter' && !shiftKey && !nativeEvent.isComposing && keyCode !== composingKeyCode;
}

export function onSendKey(send: () => void) {
  return (event: KeyboardEvent) => {
    if (!isSendKey(event)) return;
    event.preventDefault();
    send();
  };
}
