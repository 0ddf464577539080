import type { Bytes } from '../base/bytes.js';
import { type EntryType, packEntry } from '../base/entries.js';
import type { Stat } from '../disk/stats.js';
import { Batches } from '../walk/batches.js';
import type { Call } from '../walk/call.js';
import { type Place, StatQueue } from '../walk/stat-queue.js';

const MOST_PER_RUN = 500;

/** An entry known from its folder's listing alone. */
export interface Listed {
  place: Place;
  name: Bytes;
  type: EntryType;
}

/** Stats entries after the walk, once it is known which are needed. Those that have gone are not passed on. */
export async function statListed<Row extends Listed>(
  call: Call,
  rows: readonly Row[],
  take: (row: Row, status: Stat) => void,
): Promise<void> {
  const stats = new StatQueue(call, new Batches(call));
  for (let first = 0, end = 0; first < rows.length; first = end) {
    const { place } = rows[first];
    let entries = '';
    for (; end < rows.length && end - first < MOST_PER_RUN && rows[end].place === place; end++) {
      entries += packEntry(rows[end].type, rows[end].name);
    }
    let next = first;
    stats.add(place, entries, (name, status) => {
      // Usually the very next row; a run that the queue split may come back in any order.
      if (rows[next]?.name !== name) for (next = first; rows[next].name !== name; ) next++;
      take(rows[next++], status);
    });
  }
  await stats.finish();
}
