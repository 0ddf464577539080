/**
 * inotify watches on cached folders. The kernel queues an event before the changing call returns,
 * so draining the queue at the start of a call is a barrier: no finished change can be missed.
 * Watches are added between calls, a slice at a time, and each folder's stamp is then checked once more.
 */
import { readFileSync } from 'node:fs';
import type { Bytes } from '../base/bytes.js';
import { errnoOf } from '../base/errors.js';
import { joinPath } from '../disk/disk.js';
import { type FolderEvents, Inotify } from '../disk/inotify.js';
import type { LinuxDisk } from '../disk/linux.js';
import { type Cache, isSameFolder, type Watcher } from './cache.js';
import type { Folder } from './folder.js';

const SLICE_MS = 4;
const IDLE_DRAIN_MS = 1000;

export interface WatchHost {
  /** Takes in changes to the mount table, and so may call `reset`. */
  catchUp(): void;
  isBusy(): boolean;
  mayHang(path: Bytes): boolean;
  warn(message: string): void;
}

export class Watches implements Watcher, FolderEvents {
  private inotify: Inotify | undefined;
  private readonly folders = new Map<number, Folder>();
  private hasRequests = false;
  /** The search for folders without a watch: each with its path. */
  private pending: [Folder, Bytes][] = [];
  private hasOverflowed = false;
  private timer: NodeJS.Timeout | undefined;
  private readonly idleDrain = setInterval(() => this.drain(), IDLE_DRAIN_MS).unref();

  constructor(
    private readonly disk: LinuxDisk,
    private readonly cache: Cache,
    private readonly host: WatchHost,
    private most: number | undefined,
  ) {}

  get count(): number {
    return this.folders.size;
  }

  request(): void {
    this.hasRequests = true;
  }

  release(folder: Folder): void {
    if (folder.watch === 0) return;
    this.inotify?.remove(folder.watch);
    this.folders.delete(folder.watch);
    folder.watch = 0;
  }

  drain(): void {
    this.inotify?.drain(this);
    if (this.hasOverflowed) this.reset();
  }

  /** Starts adding the watches that calls have asked for. */
  resume(): void {
    if (this.hasRequests || this.pending.length > 0) this.timer ??= setTimeout(() => this.addSome(), 1).unref();
  }

  /** Goes back to stamps: events were lost, or paths now lead elsewhere. */
  reset(): void {
    this.inotify?.close();
    this.inotify = undefined;
    this.hasOverflowed = false;
    for (const folder of this.folders.values()) folder.watch = 0;
    this.folders.clear();
    this.cache.doubtAll(this.cache.top);
  }

  close(): void {
    this.most = 0;
    clearTimeout(this.timer);
    clearInterval(this.idleDrain);
    this.reset();
  }

  entriesChanged(watch: number, subfolder: Bytes | undefined): void {
    const folder = this.folders.get(watch);
    if (!folder) return;
    this.cache.expire(folder);
    const child = subfolder === undefined ? undefined : folder.child(subfolder);
    if (child) this.cache.doubtAll(child);
  }

  folderChanged(watch: number): void {
    const folder = this.folders.get(watch);
    if (!folder) return;
    this.release(folder);
    this.cache.expire(folder);
    this.cache.doubtAll(folder);
  }

  overflowed(): void {
    this.hasOverflowed = true;
  }

  private addSome(): void {
    this.timer = undefined;
    if (this.host.isBusy()) return;
    try {
      this.host.catchUp();
      this.most ??= quarterOfUserLimit();
      if (this.pending.length === 0) {
        this.hasRequests = false;
        this.pending = this.cache.top.children.map((root) => [root, root.name]);
      }
      for (const end = performance.now() + SLICE_MS; this.pending.length > 0 && performance.now() < end; ) {
        if (this.count >= this.most) this.pending = [];
        else this.visit(...(this.pending.pop() as [Folder, Bytes]));
      }
    } catch (error) {
      this.host.warn(`No more folders can be watched (${errnoOf(error)}); the rest are checked by their stamps.`);
      this.most = this.count;
      this.pending = [];
    }
    this.resume();
  }

  private visit(folder: Folder, path: Bytes): void {
    if (!folder.parent || this.host.mayHang(path)) return;
    if (folder.watch === 0 && folder.stamp !== '') this.add(folder, path);
    for (const child of folder.children) this.pending.push([child, joinPath(path, child.name)]);
  }

  private add(folder: Folder, path: Bytes): void {
    this.inotify ??= new Inotify(this.disk);
    let added: ReturnType<Inotify['add']>;
    try {
      added = this.inotify.add(path);
    } catch (error) {
      if (errnoOf(error) === 'ENOSPC') throw error;
      // It has gone or been closed to us. The next call's stamp check finds out which.
      return;
    }
    // One inode has one watch. Under a bind mount, the second path to it stays on stamps.
    if (this.folders.has(added.watch)) return;
    // If folders above were swapped, the cached parent may be another folder's, and could be swapped back.
    const parentStamp = folder.parent?.stamp || added.parentStamp;
    if (!isSameFolder(added.stamp, folder.stamp) || !isSameFolder(added.parentStamp, parentStamp)) {
      this.inotify.remove(added.watch);
      return;
    }
    folder.watch = added.watch;
    this.folders.set(added.watch, folder);
    folder.doubts++;
    if (folder.isSettled && added.stamp === folder.stamp) folder.isCurrent = true;
    else this.cache.doubtAll(folder);
  }
}

// Editors and build tools need the rest.
function quarterOfUserLimit(): number {
  return Math.floor(Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'latin1')) / 4);
}
