import { closeSync, fstatSync, openSync, readFileSync } from 'node:fs';
import { formatBytes } from '#shared/format';
import { Failure, fail } from '#shared/problem';

const causes: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'part of that path is not a folder',
  EISDIR: 'it is a folder',
  EEXIST: 'that file exists already',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
};

/** Runs file operations, and names the cause when one fails. `action` completes "Cannot …". */
export function withFile<Result>(action: string, path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof Failure) throw error;
    const { code = '', message } = error as NodeJS.ErrnoException;
    fail('file', `Cannot ${action} ${path}: ${causes[code] ?? message}.`);
  }
}

export function checkSize(what: string, bytes: number, limit: number): void {
  if (bytes > limit) fail('limit', `${what} is larger than the limit of ${formatBytes(limit)}.`);
}

export function readFileWithin(path: string, limit: number): Buffer {
  return withFile('read', path, () => {
    const file = openSync(path, 'r');
    try {
      checkSize(path, fstatSync(file).size, limit);
      return readFileSync(file);
    } finally {
      closeSync(file);
    }
  });
}
