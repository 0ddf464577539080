import { compareBytes } from '../base/bytes.js';
import { countEntries, filterEntries } from '../base/entries.js';
import { joinPath } from '../disk/disk.js';
import type { Call } from '../walk/call.js';
import { Walk } from '../walk/walk.js';
import { readAccountNames } from './accounts.js';
import { addTargets, type Details, detailsOf, detailsOfPath } from './details.js';
import { requireReadable, startOf, statusOf } from './starts.js';

export interface LongListOptions {
  path?: string;
  /** Names that start with a dot too. */
  all?: boolean;
  sort?: 'name' | 'size' | 'time';
  reverse?: boolean;
  dirsFirst?: boolean;
}

export interface LongList {
  entries: Details[];
  hiddenCount: number;
}

/** One directory as `ls -l` shows it. A file gives its own row, and so does a link: `link/` goes through it. */
export async function longList(call: Call, options: LongListOptions): Promise<LongList> {
  const start = await startOf(call, options.path, false);
  const names = readAccountNames();
  const { type } = statusOf(start);
  if (type === 'l') call.omissions.linkStarts.add(start.shown);
  if (type !== 'd') return { entries: [await detailsOfPath(call, start, names)], hiddenCount: 0 };

  const place = { real: start.real, shownPrefix: joinPath(start.shown, '') };
  const entries: Details[] = [];
  let hiddenCount = 0;
  const walk: Walk<true> = new Walk<true>(
    call,
    {},
    {
      entersSystemFolders: true,
      visit(directory) {
        const shown = options.all ? directory.entries : filterEntries(directory.entries, (name) => name[0] !== '.');
        hiddenCount = countEntries(directory.entries) - countEntries(shown);
        walk.stats.add(place, shown, (name, status) => entries.push(detailsOf(name, status, names)));
      },
    },
  );
  await walk.run(start, true);
  requireReadable(call, start);
  await call.untilDeadline(() => addTargets(call, place, entries));
  return { entries: entries.sort(orderFor(options)), hiddenCount };
}

function orderFor({ sort, reverse, dirsFirst }: LongListOptions): (a: Details, b: Details) => number {
  const measure = (entry: Details): number => (sort === 'size' ? entry.size : sort === 'time' ? entry.modified : 0);
  const group = (entry: Details): number => (dirsFirst && entry.type === 'd' ? 0 : 1);
  return (a, b) =>
    group(a) - group(b) || (reverse ? -1 : 1) * (measure(b) - measure(a) || compareBytes(a.name, b.name));
}
