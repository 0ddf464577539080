import type { Bytes } from '../base/bytes.js';
import { countEntries, type EntryType, filterEntries, forEachEntry } from '../base/entries.js';
import type { Call } from '../walk/call.js';
import { Walk, type WalkOptions } from '../walk/walk.js';
import { folderStartOf, requireReadable } from './starts.js';
import { AFTER_EVERY_NAME, type Position, type Slice, type Stretch, Window } from './window.js';

export const NESTED_ITEMS_SHOWN = 100;
const DEFAULT_DEPTH = 2;

// Keys join names with NUL, which sorts before any name, so that byte order is depth-first order.
const SEPARATOR = '\0';

export interface ListOptions extends WalkOptions {
  path?: string;
  /** 1 is the direct contents. By default 2. */
  depth?: number;
}

export type ListRow = Position & { path: Bytes } & (
    | { kind: 'entry'; type: EntryType }
    | { kind: 'unreadable'; reason: string }
    | { kind: 'cut'; total: number }
  );

interface State {
  /** The folder's own key; empty for the start. */
  key: Bytes;
  lastShown: Bytes;
}

export async function list(call: Call, options: ListOptions, stretch: Stretch): Promise<Slice<ListRow>> {
  const { depth = DEFAULT_DEPTH } = options;
  const window = new Window<ListRow>(stretch);
  const keyIn = ({ key }: State, name: Bytes): Bytes => (key === '' ? name : key + SEPARATOR + name);
  const walk = new Walk<State>(call, options, {
    entersSystemFolders: true,
    visit({ entries, state, path, depth: level }) {
      const total = level === 0 ? 0 : countEntries(entries);
      let shown = entries;
      if (total > NESTED_ITEMS_SHOWN) {
        const names: Bytes[] = [];
        forEachEntry(entries, (name) => names.push(name));
        state.lastShown = names.sort()[NESTED_ITEMS_SHOWN - 1];
        shown = filterEntries(entries, (name) => name <= state.lastShown);
        window.offer({ rank: 0, key: keyIn(state, AFTER_EVERY_NAME), path: path.slice(0, -1), kind: 'cut', total });
      }
      const prefix = keyIn(state, '');
      window.offerEntries(prefix, shown, (name, type) => ({
        rank: 0,
        key: prefix + name,
        path: path + name,
        kind: 'entry',
        type,
      }));
    },
    descend: ({ state, depth: level }, name) =>
      level + 1 < depth && name <= state.lastShown
        ? { key: keyIn(state, name), lastShown: AFTER_EVERY_NAME }
        : undefined,
    isStillWanted: ({ state }) => window.reaches(state.key, SEPARATOR),
    unreadable({ state, path, depth: level }, reason) {
      if (level > 0)
        window.offer({ rank: 0, key: keyIn(state, ''), path: path.slice(0, -1), kind: 'unreadable', reason });
    },
  });
  const start = await folderStartOf(call, options.path);
  await walk.run(start, { key: '', lastShown: AFTER_EVERY_NAME });
  requireReadable(call, start);
  const slice = window.take();
  return { ...slice, hasMore: slice.hasMore && !call.timeout };
}
