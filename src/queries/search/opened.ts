import type { Disk } from '../../disk/disk.js';
import type { Call } from '../../walk/call.js';
import { isFailed } from '../../walk/jobs.js';
import { noteFailure } from '../../walk/stat-queue.js';
import type { SearchFile } from './folder.js';

const MOST_OPEN = 1000;
/** All searches together take at most this share of the process's descriptors. */
const SHARE_OF_DESCRIPTORS = 0.4;

let openCount = 0;
const waiting: (() => void)[] = [];

export interface OpenFile {
  file: SearchFile;
  descriptor: number;
}

/** How many files one search may hold open, leaving room for other calls. */
export function openAtOnce(disk: Disk): number {
  return Math.min(MOST_OPEN, Math.floor(disk.descriptorLimit() / 8));
}

/** Runs `use` with the text files among `files` open. The others are counted or noted. */
export async function withTextFiles(
  call: Call,
  files: SearchFile[],
  use: (opened: OpenFile[], binary: SearchFile[]) => Promise<void>,
): Promise<void> {
  const release = await reserve(call, files.length);
  const opening = call.start(
    'openTextFiles',
    files.map(({ real }) => real),
  );
  let closing: Promise<void>;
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
    closing = opening.then((results) =>
      call.start(
        'closeFiles',
        results.filter((one) => typeof one === 'number'),
      ),
    );
    closing.catch((error: unknown) => call.engine.warn(`Files could not be closed: ${error}`));
    // Not after `closing`, which on a frozen mount never ends.
    setImmediate(release);
  }
  // A program may close the engine as soon as it has its answer.
  await call.wait(closing);
}

/** Waits until `count` more files may be opened. The result gives the room back. */
async function reserve(call: Call, count: number): Promise<() => void> {
  const most = call.engine.disk.descriptorLimit() * SHARE_OF_DESCRIPTORS;
  while (openCount > 0 && openCount + count > most) await call.wait(new Promise<void>((wake) => waiting.push(wake)));
  openCount += count;
  return () => {
    openCount -= count;
    for (const wake of waiting.splice(0)) wake();
  };
}
