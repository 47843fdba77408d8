import type { JsonObject } from '../../json';
import type { Part, PushConfig } from '../model';

/** What the shapes before 1.0 have in common. */

/** 0.1 tags a part with `type`, and 0.2 and 0.3 with `kind`. */
export function writeTaggedPart(tag: 'kind' | 'type', part: Part): JsonObject {
  const tagged = { [tag]: part.kind, metadata: part.metadata };
  if (part.kind === 'text') return { ...tagged, text: part.text };
  if (part.kind === 'data') return { ...tagged, data: part.data };
  return {
    ...tagged,
    file: { bytes: part.base64, uri: part.url, name: part.name, mimeType: part.mediaType },
  };
}

export function writeLegacyPushConfig({ id, url, token, authentication }: PushConfig): JsonObject {
  return {
    id,
    url,
    token,
    authentication: authentication && {
      schemes: [authentication.scheme],
      credentials: authentication.credentials,
    },
  };
}

export function omittedMediaType(parts: Part[]): string | false {
  return parts.some((part) => part.kind !== 'file' && part.mediaType) && 'the media type of text and data';
}
