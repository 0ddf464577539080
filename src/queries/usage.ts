import type { Bytes } from '../base/bytes.js';
import { Field, type Stat } from '../disk/stats.js';
import { parseByteCount } from '../filters/size.js';
import type { Call } from '../walk/call.js';
import type { Directory } from '../walk/directory.js';
import { Walk, type WalkOptions } from '../walk/walk.js';
import { startOf, statusOf } from './starts.js';
import { type Position, type Slice, type Stretch, Window } from './window.js';

const BLOCK_BYTES = 512;

export interface UsageOptions extends WalkOptions {
  path?: string;
  /** How many levels get rows: by default 1, and 0 for the total alone. Sizes always count everything. */
  maxDepth?: number;
  /** Rows for files too. */
  all?: boolean;
  /** File lengths, not allocated blocks. */
  apparentSize?: boolean;
  oneFileSystem?: boolean;
  /** Only rows of at least this size (`100M`), or with a minus sign at most this size. */
  threshold?: string;
}

/** `key` is the path as shown, and `rank` the size negated. */
export interface UsageRow extends Position {
  size: number;
  isFolder: boolean;
}

export interface Usage extends Slice<UsageRow> {
  path: Bytes;
  totalSize: number;
}

/** A folder whose size is wanted. Deeper ones add to the one above them. */
interface Total {
  path: Bytes;
  size: number;
  parent: Total | undefined;
  hasRow: boolean;
}

interface File {
  path: Bytes;
  size: number;
  total: Total;
  hasRow: boolean;
}

/**
 * Sizes as GNU du counts them, largest first, beginning with the start.
 * `everything` is offered each file and folder, whichever of them the options give a row.
 */
export async function usage(
  call: Call,
  options: UsageOptions,
  stretch: Stretch,
  everything?: Window<UsageRow>,
): Promise<Usage> {
  const { maxDepth = 1, all = false, apparentSize, oneFileSystem } = options;
  const passes = compileThreshold(options.threshold);
  const sizeOf = (status: Stat): number => (apparentSize ? status.size : status.get(Field.blocks) * BLOCK_BYTES);
  const window = new Window<UsageRow>(stretch);
  const addRow = (path: Bytes, size: number, isFolder: boolean, hasRow: boolean): void => {
    if (hasRow && passes(size)) offer(window, path, size, isFolder);
    if (everything) offer(everything, path, size, isFolder);
  };
  const hardLinks = new Map<string, File>();
  const start = await startOf(call, options.path, false);
  const startDevice = statusOf(start).get(Field.device);
  const root: Total = { path: start.shown, size: sizeOf(statusOf(start)), parent: undefined, hasRow: true };
  const totals: Total[] = [];

  const count = (directory: Directory<Total>, prefix: Bytes, name: Bytes, status: Stat): void => {
    const total = directory.state;
    const size = sizeOf(status);
    const isShown = directory.depth < maxDepth;
    if (oneFileSystem && status.get(Field.device) !== startDevice) call.omissions.otherFileSystems.add(prefix + name);
    else if (status.type === 'd') {
      const own = isShown || everything ? { path: prefix + name, size: 0, parent: total, hasRow: isShown } : total;
      if (own !== total) totals.push(own);
      own.size += size;
      walk.enter(directory, name, own);
    } else if (status.get(Field.links) > 1) {
      const { identity } = status;
      const known = hardLinks.get(identity);
      const path = prefix + name;
      if (!known || path < known.path) hardLinks.set(identity, { path, size, total, hasRow: all && isShown });
    } else {
      total.size += size;
      if ((all && isShown) || everything) addRow(prefix + name, size, false, all && isShown);
    }
  };
  const walk: Walk<Total> = new Walk<Total>(call, options, {
    visit(directory) {
      const { real, shownPrefix } = directory;
      walk.stats.add({ real, shownPrefix }, directory.entries, (name, status) =>
        count(directory, shownPrefix, name, status),
      );
    },
  });

  if (statusOf(start).type === 'l') call.omissions.linkStarts.add(start.shown);
  if (statusOf(start).type === 'd') await walk.run(start, root);
  for (const { path, size, total, hasRow } of hardLinks.values()) {
    total.size += size;
    addRow(path, size, false, hasRow);
  }
  // Each folder was added after its parent, so going backwards finishes children first.
  for (const { path, size, parent, hasRow } of totals.reverse()) {
    (parent as Total).size += size;
    addRow(path, size, true, hasRow);
  }
  // No row is larger, and its path is the start of every other, so it comes first.
  for (const kept of [window, everything]) if (kept) offer(kept, start.shown, root.size, statusOf(start).type === 'd');
  const slice = window.take();
  return { ...slice, hasMore: slice.hasMore && !call.timeout, path: start.shown, totalSize: root.size };
}

function offer(window: Window<UsageRow>, path: Bytes, size: number, isFolder: boolean): void {
  if (!window.skips(-size)) window.offer({ rank: -size, key: path, size, isFolder });
}

function compileThreshold(threshold: string | undefined): (size: number) => boolean {
  if (threshold === undefined) return () => true;
  const bytes = parseByteCount('threshold', threshold.trim().replace(/^[+-]/, ''));
  return threshold.trim().startsWith('-') ? (size) => size <= bytes : (size) => size >= bytes;
}
