// The entry point of a pool thread.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { toSentError } from '../base/errors.js';
import { chooseDisk } from '../disk/choose.js';
import { type FilePart, runJob } from './jobs.js';
import type { JobMessage, ThreadMessage } from './pool.js';

const port = parentPort as MessagePort;
const { disk, fallbackReason } = chooseDisk();
// The two sides stamp folders differently and promise different things, so they must never be mixed.
if (disk.side !== workerData.side) throw new Error(`the ${workerData.side} side did not load: ${fallbackReason}`);

function send(message: ThreadMessage, memory?: ArrayBufferView): void {
  port.postMessage(message, memory ? [memory.buffer as ArrayBuffer] : []);
}

port.on('message', ({ name, input }: JobMessage) => {
  try {
    const output = runJob(disk, name, input);
    send({ output }, output instanceof Float64Array ? output : (output as Partial<FilePart> | undefined)?.bytes);
  } catch (error) {
    send({ error: toSentError(error) });
  }
});
send({ isReady: true });
