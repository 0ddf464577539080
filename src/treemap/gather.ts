import type { Bytes } from '../base/bytes.js';
import { forLine } from '../base/escapes.js';
import type { UsageRow } from '../queries/usage.js';
import type { Slice } from '../queries/window.js';
import { counted, shortened } from '../reply/format.js';
import type { Call } from '../walk/call.js';
import type { Tally } from '../walk/omissions.js';
import type { Item, TreemapData } from './data.js';

const EXAMPLES = 3;
const EXAMPLE_LENGTH = 80;

/** `rows` are the largest entries at any depth. Those always include their ancestors, and come after them. */
export function toTreemap(call: Call, { rows, hasMore }: Slice<UsageRow>, isApparentSize = false): TreemapData {
  const folders = new Map<Bytes, number>();
  const items = rows.map(({ key, size, isFolder }, at): Item => {
    const nameStart = at === 0 ? 0 : key.lastIndexOf('/') + 1;
    const parent = at === 0 ? -1 : (folders.get(key.slice(0, nameStart)) ?? 0);
    const path = isFolder && !key.endsWith('/') ? `${key}/` : key;
    if (isFolder) folders.set(path, at);
    return [parent, forLine(path.slice(nameStart)), size];
  });
  // After a timeout the query offers no further rows, whether or not it dropped some.
  return { items, isCut: hasMore || Boolean(call.timeout), isApparentSize, notes: notesOn(call) };
}

/** The data without the smallest items that would take its JSON past `bytes`; nothing if not even the start fits. */
export function cutToFit(data: TreemapData, bytes: number): TreemapData | undefined {
  let room = bytes - jsonSize({ ...data, items: [], isCut: false });
  const firstOver = data.items.findIndex((item) => {
    room -= jsonSize(item) + 1;
    return room < 0;
  });
  if (firstOver === 0) return undefined;
  return firstOver === -1 ? data : { ...data, items: data.items.slice(0, firstOver), isCut: true };
}

function jsonSize(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

function notesOn({ omissions, timeout }: Call): string[] {
  return [
    ...(timeout ? ['The walk timed out. Sizes count only what it had reached.'] : []),
    ...note(omissions.linkStarts, 'The start is a symlink, and was not entered'),
    ...note(omissions.unreadable, 'Could not read #, so sizes may be too small'),
    ...note(omissions.ignored, 'Left out # by ignore rules'),
    ...note(omissions.excluded, 'Excluded #'),
    ...note(omissions.system, 'Skipped system folders'),
    ...note(omissions.otherFileSystems, 'Skipped # on other file systems'),
  ];
}

function note(tally: Tally, lead: string): string[] {
  if (tally.count === 0) return [];
  const examples = tally.first(EXAMPLES).map((path) => shortened(forLine(path), EXAMPLE_LENGTH));
  if (tally.count > EXAMPLES) examples.push(`and ${tally.count - EXAMPLES} more`);
  return [`${lead.replace('#', counted(tally.count, 'entry', 'entries'))}: ${examples.join(', ')}`];
}
