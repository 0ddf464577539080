import type { Bytes } from '../base/bytes.js';
import type { Stat } from '../disk/stats.js';
import { extensionOf } from '../filters/type.js';
import type { Call } from '../walk/call.js';
import type { Place } from '../walk/stat-queue.js';
import type { FindOptions } from './find-filter.js';
import { findMatches, type MatchSink } from './find-walk.js';
import { type Listed, statListed } from './listed.js';
import { compare, type Position, type Slice, type Stretch, Window } from './window.js';

/** How long after a timeout the sizes of what was found may take. */
const OVERTIME_MS = 400;
const NOT_READ = -1;
const NOWHERE: Place = { real: '', shownPrefix: '' };

/** `key` is the path as shown. */
export interface Match extends Position, Listed {
  /** Negative only in a partial answer, when there was no time to read it. */
  size: number;
  modified: number;
}

/** One stretch of find's answer. */
export async function find(call: Call, options: FindOptions, stretch: Stretch): Promise<Slice<Match>> {
  const window = new Window<Match>(stretch);
  await findMatches(
    call,
    options,
    options.sort && options.sort !== 'path' ? ranked(window, options.sort) : byPath(window),
  );
  const slice = window.take();
  const readSizes = (within: Call): Promise<void> =>
    within.untilDeadline(() =>
      statListed(
        within,
        slice.rows.filter((row) => row.size === NOT_READ),
        fillIn,
      ),
    );
  if (!call.timeout) await readSizes(call);
  if (call.timeout) {
    await call.briefly(OVERTIME_MS, readSizes);
    return { ...slice, hasMore: false, total: undefined };
  }
  const rows = slice.rows.filter((row) => row.size !== NOT_READ);
  if (rows.length === 0 && slice.hasMore) return find(call, options, { ...stretch, after: slice.rows.at(-1) });
  return { ...slice, rows, total: slice.total && slice.total - (slice.rows.length - rows.length) };
}

function fillIn(row: Match, status: Stat): void {
  row.size = status.size;
  row.modified = status.modified;
}

function matchOf(rank: number, key: Bytes, { type, size, modified }: Stat): Match {
  return { rank, key, place: NOWHERE, name: '', type, size, modified };
}

/** Only the rows that end up in the stretch are ever statted. */
function byPath(window: Window<Match>): MatchSink {
  return {
    add: (prefix, name, status) => window.offer(matchOf(0, prefix + name, status)),
    reaches: (directory) => !window.canRuleOut || window.reaches(directory.shown, '/'),
    addListed(place, matches): void {
      const { shownPrefix } = place;
      window.offerEntries(shownPrefix, matches, (name, type) => ({
        rank: 0,
        key: shownPrefix + name,
        place,
        name,
        type,
        size: NOT_READ,
        modified: 0,
      }));
    },
  };
}

function ranked(window: Window<Match>, by: 'size' | 'mtime'): MatchSink {
  return {
    add(prefix, name, status): void {
      const rank = -(by === 'size' ? status.size : status.modified);
      if (!window.skips(rank)) window.offer(matchOf(rank, prefix + name, status));
    },
  };
}

/** `key` is the extension, or empty for names without one. */
export interface ExtensionGroup extends Position {
  count: number;
  bytes: number;
}

/** Count and bytes for each extension: the most common first, or with `sort: size` the largest. */
export async function groupByExtension(call: Call, options: FindOptions): Promise<ExtensionGroup[]> {
  const groups = new Map<Bytes, ExtensionGroup>();
  await findMatches(call, options, {
    add(_prefix, name, status): void {
      if (status.type === 'd' && options.type === undefined) return;
      const key = extensionOf(name.slice(name.lastIndexOf('/') + 1));
      const group = groups.get(key) ?? { rank: 0, key, count: 0, bytes: 0 };
      if (group.count++ === 0) groups.set(key, group);
      group.bytes += status.size;
    },
  });
  for (const group of groups.values()) group.rank = -(options.sort === 'size' ? group.bytes : group.count);
  return [...groups.values()].sort(compare);
}
