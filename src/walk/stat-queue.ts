import type { Bytes } from '../base/bytes.js';
import { type Entries, type EntryType, forEachEntry } from '../base/entries.js';
import { failureAt, hasVanished, isExhaustion, reasonFor } from '../base/errno.js';
import { ROW_WIDTH, Stat } from '../disk/stats.js';
import type { Batches } from './batches.js';
import type { Call } from './call.js';

/** About a thousand names. */
const BATCH_CHARACTERS = 20_000;
/** Opening a folder costs about as much as the stats of this many characters of names. */
const FOLDER_CHARACTERS = 40;

export interface Place {
  real: Bytes;
  shownPrefix: Bytes;
}

/** Gets each entry that still exists. `status` is reused for the next one. */
export type StatTaker = (name: Bytes, status: Stat, listedType: EntryType) => void;

interface Request {
  place: Place;
  entries: Entries;
  take: StatTaker;
}

/** Gathers entries to stat into batches of a size worth sending to a thread. */
export class StatQueue {
  private readonly requests: Request[] = [];
  private characters = 0;

  constructor(
    private readonly call: Call,
    private readonly batches: Batches,
  ) {}

  get isEmpty(): boolean {
    return this.requests.length === 0;
  }

  get hasFullBatch(): boolean {
    return this.characters >= BATCH_CHARACTERS;
  }

  add(place: Place, entries: Entries, take: StatTaker): void {
    for (let at = 0; at < entries.length; ) {
      const end = entries.indexOf('\0', at + BATCH_CHARACTERS) + 1 || entries.length;
      this.requests.push({ place, entries: entries.slice(at, end), take });
      this.characters += end - at + FOLDER_CHARACTERS;
      at = end;
    }
  }

  submitBatch(hasOtherWork: boolean): void {
    const batch: Request[] = [];
    for (const rest = this.characters - BATCH_CHARACTERS; this.characters > rest && !this.isEmpty; ) {
      const request = this.requests.pop() as Request;
      this.characters -= request.entries.length + FOLDER_CHARACTERS;
      batch.push(request);
    }
    const input = { folders: batch.map(({ place }) => place.real), entries: batch.map(({ entries }) => entries) };
    this.batches.submit('statEntries', input, hasOtherWork || !this.isEmpty, (cells) => this.deliver(batch, cells));
  }

  /** Runs every request, for a caller that has no walk to do it. */
  async finish(): Promise<void> {
    while (!this.isEmpty || !this.batches.isIdle) {
      if (!this.isEmpty && !this.batches.isFull) this.submitBatch(false);
      await this.batches.settle(!this.isEmpty);
    }
  }

  private deliver(batch: Request[], cells: Float64Array): void {
    const status = new Stat(cells);
    for (const { place, entries, take } of batch) {
      forEachEntry(entries, (name, type) => {
        const { failure } = status;
        if (failure === undefined) take(name, status, type);
        else noteFailure(this.call, place.shownPrefix + name, failure);
        status.offset += ROW_WIDTH;
      });
    }
  }
}

/**
 * What every query does about an entry that it could not read: one that vanished is skipped, running out
 * of descriptors fails the call, and anything else is noted. Returns the reason, if it was noted.
 */
export function noteFailure(call: Call, shown: Bytes, errno: string): string | undefined {
  if (hasVanished(errno)) return undefined;
  if (isExhaustion(errno)) throw failureAt(shown, errno);
  call.omissions.unreadable.add(shown, reasonFor(errno));
  return reasonFor(errno);
}
