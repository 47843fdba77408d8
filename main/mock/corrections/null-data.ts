import type { Part } from '@a2a-js/sdk';
import { asArray, asObject, isObject } from '#shared/json';

// A 1.0 data part holds any JSON value (§4.1.6), but the SDK's JSON decoder reads `{"data": null}` as an
// empty part. The null crosses the decoder as this object, which no caller can send.
const standIn = {};

export function protectNullData(params: unknown): void {
  const parts = asArray(asObject(asObject(params)?.message)?.parts).filter(isObject);
  for (const part of parts) {
    const holdsMore = ['kind', 'text', 'raw', 'url'].some((name) => part[name] != null);
    if (part.data === null && !holdsMore) part.data = standIn;
  }
}

export function restoreNullData(parts: Part[]): void {
  for (const { content } of parts) {
    if (content?.$case === 'data' && content.value === standIn) content.value = null;
  }
}
