import type { Bytes } from '../base/bytes.js';
import { type Entries, type EntryType, forEachEntry } from '../base/entries.js';

export const AFTER_EVERY_NAME = '\u0100';
const NAMES_PER_SORT = 4096;

/** A row's place in its answer: by rank, then by key. In path order every rank is 0. */
export interface Position {
  rank: number;
  key: Bytes;
}

/** Which stretch of an ordered answer to keep. */
export interface Stretch {
  after?: Position;
  rows?: number;
  /** Keep rows until their keys alone are longer than this. */
  bytes?: number;
  /** Walk on past the end of the stretch, to learn the total. */
  countsAll?: boolean;
}

export interface Slice<Row> {
  rows: Row[];
  hasMore: boolean;
  /** How many rows follow `after`, if that is known. */
  total: number | undefined;
}

/** Keeps the first rows of an answer that arrives in any order, in memory for those rows only. */
export class Window<Row extends Position> {
  private rows: Row[] = [];
  private total = 0;
  private bytes = 0;
  /** The last row kept, once any has been dropped. */
  private bound: Position | undefined;
  private readonly after: Position | undefined;
  private readonly mostRows: number;
  private readonly mostBytes: number;

  constructor(private readonly stretch: Stretch) {
    this.after = stretch.after;
    this.mostRows = stretch.rows ?? Number.POSITIVE_INFINITY;
    this.mostBytes = stretch.bytes ?? Number.POSITIVE_INFINITY;
  }

  offer(row: Row): void {
    if (this.after && compare(row, this.after) <= 0) return;
    this.total++;
    if (this.bound && compare(row, this.bound) > 0) return;
    this.bytes += row.key.length;
    const slack = this.bound ? 2 : 1.05;
    if (this.rows.push(row) > this.mostRows * slack || this.bytes > this.mostBytes * slack) this.trim();
  }

  /** In path order: offers a folder's entries, whose keys are `prefix + name`, and builds only rows it may keep. */
  offerEntries(prefix: Bytes, entries: Entries, toRow: (name: Bytes, type: EntryType) => Row): void {
    const lowest = nameBound(prefix, this.after) ?? '';
    let highest = nameBound(prefix, this.bound);
    let rows: { name: Bytes; type: EntryType }[] = [];
    const flush = (): void => {
      // Short names sort faster than whole paths, and leave the final sort little to do.
      if (rows.length > 1) rows.sort((a, b) => (a.name < b.name ? -1 : 1));
      for (const { name, type } of rows) this.offer(toRow(name, type));
      rows = [];
      highest = nameBound(prefix, this.bound);
    };
    forEachEntry(entries, (name, type) => {
      if (name <= lowest) return;
      if (highest !== undefined && name > highest) this.total++;
      else if (rows.push({ name, type }) === NAMES_PER_SORT) flush();
    });
    flush();
  }

  /** Counts a row without building it, if its rank alone puts it past the end. */
  skips(rank: number): boolean {
    const isPast = this.bound !== undefined && rank > this.bound.rank;
    if (isPast) this.total++;
    return isPast;
  }

  /** Whether the answer's path order can rule out any folder yet. */
  get canRuleOut(): boolean {
    return this.after !== undefined || (this.bound !== undefined && !this.stretch.countsAll);
  }

  /** In path order: whether the folder with this key, or anything in it, could still be needed. */
  reaches(key: Bytes, separator: string): boolean {
    const { after, bound } = this;
    if (after && key + separator < after.key && !after.key.startsWith(key + separator)) return false;
    return !bound || this.stretch.countsAll === true || key <= bound.key;
  }

  take(): Slice<Row> {
    this.trim();
    const hasMore = this.bound !== undefined;
    return { rows: this.rows, hasMore, total: this.stretch.countsAll || !hasMore ? this.total : undefined };
  }

  private trim(): void {
    const rows = this.rows.sort(compare);
    let kept = 0;
    for (this.bytes = 0; kept < rows.length && kept < this.mostRows && this.bytes <= this.mostBytes; kept++) {
      this.bytes += rows[kept].key.length;
    }
    if (kept === rows.length) return;
    rows.length = kept;
    this.bound = rows[kept - 1];
  }
}

/** What a name in the folder `prefix` is compared with, to learn on which side of `position` it lies. */
function nameBound(prefix: Bytes, position: Position | undefined): Bytes | undefined {
  if (!position) return undefined;
  if (position.key.startsWith(prefix)) return position.key.slice(prefix.length);
  return position.key < prefix ? '' : AFTER_EVERY_NAME;
}

export function compare(a: Position, b: Position): number {
  return a.rank - b.rank || (a.key < b.key ? -1 : a.key === b.key ? 0 : 1);
}

const FIRST_STREAMED_ROWS = 50_000;
const MOST_STREAMED_ROWS = 800_000;

/** A whole answer, a slice at a time. Each slice is a walk of its own, so they grow. */
export async function* inSlices<Row extends Position>(
  fetch: (stretch: Stretch) => Promise<Slice<Row>>,
  limit: number,
  isInPathOrder: boolean,
): AsyncGenerator<Slice<Row>> {
  let after: Position | undefined;
  let size = isInPathOrder ? FIRST_STREAMED_ROWS : limit;
  for (let left = limit; left > 0; size = Math.min(size * 2, MOST_STREAMED_ROWS)) {
    const slice = await fetch({ after, rows: Math.min(size, left) });
    yield slice;
    if (!slice.hasMore) return;
    left -= slice.rows.length;
    after = slice.rows.at(-1) ?? after;
  }
}
