import { type Disk, joinPath } from '../../disk/disk.js';
import type { Call } from '../../walk/call.js';
import { isFailed } from '../../walk/jobs.js';
import { noteFailure } from '../../walk/stat-queue.js';
import type { SearchFile } from './files.js';

const MOST_OPEN = 1000;

export interface OpenFile {
  file: SearchFile;
  descriptor: number;
}

/** How many files one search may hold open, leaving room for other calls. */
export function openAtOnce(disk: Disk): number {
  return Math.min(MOST_OPEN, Math.floor(disk.descriptorLimit() / 8));
}

export function realPathOf({ place, name }: SearchFile): string {
  return joinPath(place.real, name);
}

/** Runs `use` with the text files among `files` open. The others are counted or noted. */
export async function withTextFiles(
  call: Call,
  files: SearchFile[],
  use: (opened: OpenFile[], binary: SearchFile[]) => Promise<void>,
): Promise<void> {
  const opening = call.start('openTextFiles', files.map(realPathOf));
  try {
    const opened: OpenFile[] = [];
    const binary: SearchFile[] = [];
    for (const [index, result] of (await call.wait(opening)).entries()) {
      if (isFailed(result)) noteFailure(call, files[index].shown, result.errno);
      else if (result === 'binary') binary.push(files[index]);
      else opened.push({ file: files[index], descriptor: result });
    }
    await use(opened, binary);
  } finally {
    // Also after a timeout or a cancellation, whenever the files do get opened.
    const closing = opening.then((results) =>
      call.start(
        'closeFiles',
        results.filter((one) => typeof one === 'number'),
      ),
    );
    closing.catch((error: unknown) => call.engine.warn(`Files could not be closed: ${error}`));
  }
}
