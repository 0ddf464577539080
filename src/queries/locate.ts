import type { Bytes } from '../base/bytes.js';
import type { EntryType } from '../base/entries.js';
import { failureAt } from '../base/errno.js';
import { FuzzyQuery, LETTER_BITS } from '../filters/fuzzy.js';
import type { Call } from '../walk/call.js';
import type { Directory } from '../walk/directory.js';
import { Walk, type WalkOptions } from '../walk/walk.js';
import { requireReadable, startsOf, statusOf } from './starts.js';
import { type Position, type Slice, Window } from './window.js';

export const DEFAULT_LOCATE_LIMIT = 20;
const IGNORED_COST = 1_000_000;
const COST_PER_LEVEL = 0.05;
const FOLDER_COST = 0.75;

export interface LocateOptions extends WalkOptions {
  /** A half-remembered name. */
  query: string;
  path?: string;
  limit?: number;
}

/** `key` is the path as shown; a lower `rank` is a better match. */
export interface Located extends Position {
  type: EntryType;
  isIgnored: boolean;
}

/** Which of the query's words the folders above hold, and the sieve that goes with that. */
interface State {
  inFolders: number;
  passes(letters: number): boolean;
}

export async function locate(call: Call, options: LocateOptions): Promise<Slice<Located>> {
  const query = new FuzzyQuery(options.query);
  const window = new Window<Located>({ rows: options.limit ?? DEFAULT_LOCATE_LIMIT, countsAll: true });
  const stateFor = (inFolders: number): State => ({ inFolders, passes: query.sieve(inFolders) });

  const consider = (directory: Directory<State>, name: Bytes, type: EntryType): void => {
    const score = query.score(name, directory.state.inFolders);
    if (score === undefined) return;
    const isIgnored = directory.scope.ignores(name, type === 'd');
    const rank =
      score + directory.depth * COST_PER_LEVEL + (type === 'd' ? FOLDER_COST : 0) + (isIgnored ? IGNORED_COST : 0);
    if (!window.skips(rank)) window.offer({ rank, key: directory.shownPrefix + name, type, isIgnored });
  };
  const walk = new Walk<State>(call, options, {
    keepsIgnored: true,
    visit(directory) {
      const { entries, state } = directory;
      for (let start = 0, at = 2, letters = 0; at < entries.length; at++) {
        const byte = entries.charCodeAt(at);
        letters |= LETTER_BITS[byte];
        if (byte !== 0) continue;
        if (state.passes(letters)) consider(directory, entries.slice(start + 2, at), entries[start] as EntryType);
        start = at + 1;
        at += 2;
        letters = 0;
      }
    },
    descend({ state }, name) {
      const inFolders = state.inFolders | query.wordsIn(name);
      return inFolders === state.inFolders ? state : stateFor(inFolders);
    },
  });
  for (const start of await startsOf(call, options.path, true)) {
    if (statusOf(start).type !== 'd') throw failureAt(start.shown, 'ENOTDIR');
    await walk.run(start, stateFor(0));
    if (options.path !== undefined) requireReadable(call, start);
  }
  return window.take();
}
