import { type CheckedPath, rootHolding } from '../access/check.js';
import { paths } from '../access/paths.js';
import type { Bytes } from '../base/bytes.js';
import { type Entries, packEntry, typeOfEntry } from '../base/entries.js';
import { hasVanished, reasonFor } from '../base/errno.js';
import { LIMITS } from '../base/limits.js';
import { joinPath } from '../disk/disk.js';
import { ROW_WIDTH, Stat } from '../disk/stats.js';
import { withIgnoreFile } from '../filters/gitignore.js';
import { Patterns } from '../filters/patterns.js';
import type { Call } from './call.js';
import { isFailed } from './jobs.js';

const USUAL_BYTES = 16 * 1024;
const MARKERS = ['.git', '.gitignore'];

export function hasIgnoreFiles(entries: Entries): boolean {
  return entries.includes('/.git') && MARKERS.some((name) => typeOfEntry(entries, name));
}

/** The ignore rules inside `folder`. A repository starts afresh, as it does for git. */
export async function ignoreRulesIn(call: Call, folder: Bytes, entries: Entries, above: Patterns): Promise<Patterns> {
  const repository = typeOfEntry(entries, '.git');
  let rules = repository ? Patterns.none : above;
  if (repository === 'd') rules = await addFile(call, rules, joinPath(folder, '.git/info/exclude'));
  if (typeOfEntry(entries, '.gitignore') === 'f') rules = await addFile(call, rules, joinPath(folder, '.gitignore'));
  return rules;
}

/** The rules that reach the start from the folders above it, as far up as the allowed directory. */
export async function ignoreRulesAbove(call: Call, start: CheckedPath): Promise<Patterns> {
  let folder = rootHolding(call.policy, start.real);
  let rules = Patterns.none;
  for (const name of paths.split(start.real).parts.slice(paths.split(folder).parts.length)) {
    rules = await ignoreRulesIn(call, folder, await markersIn(call, folder), rules);
    // Whoever starts inside an ignored folder wants what is there: `dist` must not empty node_modules/pkg.
    rules = rules.matches(name, true) ? Patterns.none : rules.descend(name);
    folder = joinPath(folder, name);
  }
  return rules;
}

/** Looks the two names up, since listing a large folder above the start could cost more than the call. */
async function markersIn(call: Call, folder: Bytes): Promise<Entries> {
  const wanted = MARKERS.map((name) => packEntry('f', name)).join('');
  const cells = await call.run('statEntries', { folders: [folder], entries: [wanted] });
  return MARKERS.map((name, row) => {
    const status = new Stat(cells, row * ROW_WIDTH);
    return status.failure ? '' : packEntry(status.type, name);
  }).join('');
}

async function addFile(call: Call, rules: Patterns, path: Bytes): Promise<Patterns> {
  let part = await call.run('readPart', { path, position: 0, length: USUAL_BYTES });
  if (!isFailed(part) && part.bytes.length === USUAL_BYTES) {
    part = await call.run('readPart', { path, position: 0, length: LIMITS.ignoreFileBytes });
  }
  if (isFailed(part)) {
    if (!hasVanished(part.errno)) call.omissions.unreadable.add(path, reasonFor(part.errno));
    return rules;
  }
  if (part.size <= LIMITS.ignoreFileBytes) return withIgnoreFile(rules, Buffer.from(part.bytes).toString('latin1'));
  call.omissions.unreadable.add(path, 'ignore file too large');
  return rules;
}
