/**
 * The first pass of a large search: ripgrep opens files by path, which is fast, and names those that match.
 * A swapped symlink could mislead it, so nothing from this pass is ever shown.
 */
import { forArgument } from '../../base/escapes.js';
import type { Call } from '../../walk/call.js';
import { statListed } from '../listed.js';
import type { SearchFile } from './files.js';
import { openAtOnce, realPathOf, withTextFiles } from './opened.js';
import type { Ripgrep } from './ripgrep.js';

const FIRST_BATCH_FILES = 500;
const RUNS_AT_ONCE = 2;
const LONGEST_PATH = 1000;
const ARGUMENT_BYTES = process.platform === 'linux' ? 900_000 : process.platform === 'win32' ? 24_000 : 200_000;
/** ripgrep reads a file that it is given to the end, binary or not. For a file this large, it pays to look first. */
const LARGE_FILE_BYTES = 128 * 1024;

/** Yields, in order, groups of files that may match. */
export async function* candidatesAmong(
  call: Call,
  ripgrep: Ripgrep,
  files: SearchFile[],
): AsyncGenerator<SearchFile[]> {
  const runs: Promise<SearchFile[]>[] = [];
  let size = FIRST_BATCH_FILES;
  for (let next = 0; next < files.length || runs.length > 0; ) {
    // The first batch runs alone: a common word reaches the limit in it.
    while (next < files.length && runs.length < (next <= FIRST_BATCH_FILES ? 1 : RUNS_AT_ONCE)) {
      const batch = takeBatch(files, next, size);
      const run = sift(call, ripgrep, batch);
      // The search may end before this run is awaited; when it is awaited, its failure is thrown then.
      run.catch(() => undefined);
      runs.push(run);
      next += batch.length;
      size *= 4;
    }
    yield await (runs.shift() as Promise<SearchFile[]>);
  }
}

function takeBatch(files: SearchFile[], first: number, most: number): SearchFile[] {
  let end = first;
  for (let bytes = 0; end < files.length && end - first < most && bytes < ARGUMENT_BYTES; end++) {
    // Each argument also costs a slash, a NUL and a pointer.
    bytes += files[end].place.real.length + files[end].name.length + 10;
  }
  return files.slice(first, end);
}

async function sift(call: Call, ripgrep: Ripgrep, batch: SearchFile[]): Promise<SearchFile[]> {
  const binary = await largeBinariesIn(call, batch);
  const files = binary.size === 0 ? batch : batch.filter((file) => !binary.has(file));
  // A path that ripgrep cannot be given goes straight to the second pass.
  const names = files.map(realPathOf).map((path) => (path.length > LONGEST_PATH ? undefined : forArgument(path)));
  const paths = names.filter((name) => name !== undefined);
  if (paths.length === 0) return files;
  const matching = new Set<string>();
  const take = (record: Buffer): boolean => Boolean(matching.add(record.toString()));
  const unreadable = await ripgrep.run({ flags: ['--files-with-matches'], paths, separator: 0, take });
  for (const path of unreadable.keys()) matching.add(path);
  if (matching.size === 0 && paths.length === files.length) return [];
  return files.filter((_, index) => names[index] === undefined || matching.has(names[index]));
}

async function largeBinariesIn(call: Call, batch: SearchFile[]): Promise<Set<SearchFile>> {
  const large: SearchFile[] = [];
  await statListed(call, batch, (file, status) => {
    if (status.size > LARGE_FILE_BYTES) large.push(file);
  });
  const found = new Set<SearchFile>();
  const step = openAtOnce(call.engine.disk);
  for (let at = 0; at < large.length; at += step) {
    await withTextFiles(call, large.slice(at, at + step), async (_, binary) => {
      for (const file of binary) found.add(file);
    });
  }
  return found;
}
