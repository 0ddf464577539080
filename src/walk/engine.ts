import { availableParallelism } from 'node:os';
import { paths } from '../access/paths.js';
import { type Policy, spellingsOf } from '../access/policy.js';
import type { Bytes } from '../base/bytes.js';
import { errnoOf } from '../base/errors.js';
import { chooseDisk } from '../disk/choose.js';
import type { Disk } from '../disk/disk.js';
import { LinuxDisk } from '../disk/linux.js';
import { Mounts } from '../disk/mounts.js';
import { Cache } from './cache.js';
import { jobs } from './jobs.js';
import { Pool } from './pool.js';
import { Watches } from './watches.js';

export const DEFAULT_CACHE_BYTES = 256 * 2 ** 20;
const MOST_WORKERS = 8;

export interface EngineOptions {
  cacheBytes: number;
  /** By default a quarter of the user's inotify limit. */
  maxWatches?: number;
  /**
   * Whether the main thread must stay free of any disk call that could hang. A server needs that,
   * to keep its deadlines; a command that the user can interrupt starts faster without.
   */
  survivesHangs: boolean;
  warn(message: string): void;
  disk?: Disk;
  workers?: number;
}

/** What outlives a call: the disk, the threads and the listing cache of one account. */
export class Engine {
  readonly disk: Disk;
  readonly pool: Pool;
  readonly cache: Cache;
  readonly watches: Watches | undefined;
  private readonly mounts: Mounts | undefined;
  private activeCalls = 0;

  constructor(private readonly options: EngineOptions) {
    const { warn, cacheBytes, maxWatches } = options;
    const { disk, fallbackReason } = options.disk ? { disk: options.disk, fallbackReason: undefined } : chooseDisk();
    if (fallbackReason) warn(`libc could not be loaded, so the portable disk side serves: ${fallbackReason}`);
    this.disk = disk;
    this.pool = new Pool(disk.side, options.workers ?? Math.min(availableParallelism(), MOST_WORKERS), warn);
    this.cache = new Cache(cacheBytes);
    if (!(disk instanceof LinuxDisk) || (cacheBytes === 0 && !options.survivesHangs)) return;
    this.mounts = openMounts(disk, warn);
    if (!this.mounts || cacheBytes === 0 || maxWatches === 0) return;
    const host = {
      warn,
      catchUp: () => this.catchUp(),
      isBusy: () => !this.isIdle,
      mayHang: (path: Bytes) => this.isHangingMount(path),
    };
    this.cache.watcher = this.watches = new Watches(disk, this.cache, host, maxWatches);
  }

  /** Takes in every change made so far, and numbers the call. */
  beginCall(): number {
    this.catchUp();
    this.activeCalls++;
    return this.cache.nextCall();
  }

  endCall(): void {
    this.activeCalls--;
    this.watches?.resume();
  }

  /** Whether a call under `policy` must keep all disk work off the main thread. */
  needsThreads({ roots }: Pick<Policy, 'roots'>): boolean {
    if (!this.options.survivesHangs) return false;
    if (!this.mounts) return true;
    const overlaps = (mount: Bytes): boolean =>
      spellingsOf(roots).some((root) => paths.holds(root, mount) || paths.holds(mount, root));
    return this.mounts.mayHang.some(overlaps);
  }

  /** Where an allowed directory really is, if it can be reached. */
  async realPath(given: Bytes): Promise<Bytes | undefined> {
    this.catchUp();
    // Its links could lead to any mount at all.
    const mayHang = this.needsThreads({ roots: [{ given: '/' }] });
    return mayHang ? this.pool.runAlone('realPath', given) : jobs.realPath(this.disk, given);
  }

  get isIdle(): boolean {
    return this.activeCalls === 0;
  }

  warn(message: string): void {
    this.options.warn(message);
  }

  isHangingMount(path: Bytes): boolean {
    return this.mounts?.mayHang.includes(path) ?? false;
  }

  close(): void {
    this.pool.close();
    this.watches?.close();
    this.mounts?.close();
  }

  private catchUp(): void {
    this.mounts?.refresh(() => this.watches?.reset());
    this.watches?.drain();
  }
}

function openMounts(disk: LinuxDisk, warn: (message: string) => void): Mounts | undefined {
  try {
    return new Mounts(disk.libc);
  } catch (error) {
    warn(`The mount table cannot be read (${errnoOf(error)}), so folders are checked by their stamps alone.`);
    return undefined;
  }
}
