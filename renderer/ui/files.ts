import { formatBytes } from '#shared/format';
import { fail } from '#shared/problem';
import { safeFileName } from './file-name';

export function pickFiles(options: {
  accept?: string;
  multiple?: boolean;
  webkitdirectory?: boolean;
}): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', ...options });
  return new Promise((resolve) => {
    input.onchange = () => resolve([...(input.files ?? [])]);
    input.oncancel = () => resolve([]);
    input.click();
  });
}

export async function readBase64(file: File, limit: number): Promise<string> {
  if (file.size > limit) {
    fail(
      'limit',
      `${file.name} is larger than the limit of ${formatBytes(limit)}.`,
      'Choose a smaller file.',
    );
  }
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsDataURL(file);
  });
  if (typeof reader.result !== 'string')
    fail('file', `${file.name} could not be read.`, 'Choose a file, not a folder.');
  return reader.result.split(',')[1] ?? '';
}

export async function readAttachment(file: File, limit: number) {
  const mediaType = file.type || 'application/octet-stream';
  return { name: file.name, mediaType, base64: await readBase64(file, limit) };
}

export async function pickAttachments(limit: number) {
  const files = await pickFiles({ multiple: true });
  return Promise.all(files.map((file) => readAttachment(file, limit)));
}

const sliceLength = 2 ** 21;

/** Encodes a long text a slice at a time, with the page free in between. */
async function encodeInSlices(text: string): Promise<Blob[]> {
  const slices: Blob[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    if (text.length > sliceLength) await new Promise((resolve) => setTimeout(resolve));
    end = start + sliceLength;
    // The halves of a surrogate pair stay together.
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    slices.push(new Blob([text.slice(start, end)]));
  }
  return slices;
}

export async function saveFile(name: string | undefined, content: BlobPart) {
  const parts = typeof content === 'string' ? await encodeInSlices(content) : [content];
  // With no type of its own, a browser never opens it as a page of this origin.
  const href = URL.createObjectURL(new Blob(parts, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: safeFileName(name) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
