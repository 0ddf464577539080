import { lazy } from './lazy.js';

/** A file is binary if this much of its start holds a NUL character. */
export const HEAD_BYTES = 32 * 1024;

export const encodings = lazy((): typeof import('@exodus/bytes/encoding-lite.js') =>
  require('@exodus/bytes/encoding-lite.js'),
);

/** UTF-8, or UTF-16 after a BOM. */
export function decodeText(bytes: Uint8Array): string {
  return encodings().legacyHookDecode(bytes);
}

export function isBinary(head: Uint8Array): boolean {
  return head.includes(0) && decodeText(head).includes('\0');
}
