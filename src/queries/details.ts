import type { CheckedPath } from '../access/check.js';
import { paths } from '../access/paths.js';
import type { Bytes } from '../base/bytes.js';
import type { EntryType } from '../base/entries.js';
import { Field, type Stat } from '../disk/stats.js';
import type { Call } from '../walk/call.js';
import { isFailed } from '../walk/jobs.js';
import type { Place } from '../walk/stat-queue.js';
import { noteFailure } from '../walk/stat-queue.js';
import type { AccountNames } from './accounts.js';
import { statusOf } from './starts.js';

/** One entry as `ls -l` shows it. */
export interface Details {
  name: Bytes;
  type: EntryType;
  mode: number;
  links: number;
  owner: string;
  group: string;
  size: number;
  modified: number;
  target?: Bytes;
}

export function detailsOf(name: Bytes, status: Stat, names: AccountNames): Details {
  const { type, size, modified } = status;
  const owner = names.user(status.get(Field.uid));
  const group = names.group(status.get(Field.gid));
  const mode = status.get(Field.mode) & 0o7777;
  return { name, type, mode, links: status.get(Field.links), owner, group, size, modified, target: undefined };
}

/** The details of a path itself, under the name that the caller gave it. */
export async function detailsOfPath(call: Call, path: CheckedPath, names: AccountNames): Promise<Details> {
  const details = detailsOf(paths.baseName(path.real), statusOf(path), names);
  await addTargets(call, { real: paths.parent(path.real), shownPrefix: '' }, [details]);
  return { ...details, name: path.shown };
}

export async function addTargets(call: Call, place: Place, entries: readonly Details[]): Promise<void> {
  const links = entries.filter((entry) => entry.type === 'l');
  if (links.length === 0) return;
  const targets = await call.run('readLinks', { folder: place.real, names: links.map((link) => link.name) });
  for (const [index, target] of targets.entries()) {
    if (isFailed(target)) noteFailure(call, place.shownPrefix + links[index].name, target.errno);
    else links[index].target = target;
  }
}

/** `drwxr-xr-x` */
export function modeString({ type, mode }: Details): string {
  const triple = (shift: number, specialBit: number, special: string): string => {
    const bits = mode >> shift;
    const run = mode & specialBit ? (bits & 1 ? special : special.toUpperCase()) : bits & 1 ? 'x' : '-';
    return (bits & 4 ? 'r' : '-') + (bits & 2 ? 'w' : '-') + run;
  };
  return (type === 'f' ? '-' : type) + triple(6, 0o4000, 's') + triple(3, 0o2000, 's') + triple(0, 0o1000, 't');
}
