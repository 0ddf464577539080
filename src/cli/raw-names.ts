/** Node decodes arguments and the current folder as UTF-8, which spoils a name that is not. These get it back. */
import { readFileSync, realpathSync } from 'node:fs';
import { type Bytes, toBuffer, toBytes } from '../base/bytes.js';
import { errnoOf, TreelineError } from '../base/errors.js';
import { forJson } from '../base/escapes.js';

const REPLACEMENT = '\ufffd';

export function currentFolder(): Bytes {
  try {
    const decoded = process.cwd();
    return decoded.includes(REPLACEMENT) ? realpathSync.native('.', 'latin1') : toBytes(decoded);
  } catch (error) {
    if (errnoOf(error) !== 'ENOENT') throw error;
    throw new TreelineError('NOT_FOUND', 'The current folder has been removed. Change to another.');
  }
}

/** Path arguments, in the order typed, with our escapes for the bytes that Node lost. */
export function exactPaths(given: string[]): string[] {
  if (process.platform !== 'linux' || !given.some((path) => path.includes(REPLACEMENT))) return given;
  const words = readFileSync('/proc/self/cmdline', 'latin1').split('\0');
  return given.map((path) => {
    const at = path.includes(REPLACEMENT) ? words.findIndex((word) => toBuffer(word).toString() === path) : -1;
    // Two names can decode alike, so each word is used once.
    return at === -1 ? path : forJson(words.splice(at, 1)[0]);
  });
}
