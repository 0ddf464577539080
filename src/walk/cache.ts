/**
 * Folder listings kept between calls, as one tree keyed by real path.
 * The promise: a change that finished before a call began is in that call's answer.
 *
 * A listing is used again if its settled stamp is unchanged, or if a watch vouches for it (watches.ts).
 * A watch only speaks for an inode, not for the path to it. So whenever a folder may have changed
 * unseen, everything below it is doubted and goes back to stamps.
 */
import { paths } from '../access/paths.js';
import type { Bytes } from '../base/bytes.js';
import type { Entries } from '../base/entries.js';
import { IDENTITY_LENGTH, type Stamp } from '../disk/disk.js';
import { Folder, NO_FOLDERS, subfolderNames } from './folder.js';

/** What a Folder, its name, its stamp and its watch cost on the heap, beyond the entries. */
const FOLDER_BYTES = 320;
const FILL_AFTER_EVICTION = 0.75;
const MOST_DIGEST_BYTES = 24 * 1024;

export interface Watcher {
  request(): void;
  release(folder: Folder): void;
}

export class Cache {
  bytes = 0;
  watcher: Watcher | undefined;
  /** Above the file system's roots, of which Windows has several. */
  readonly top = new Folder('', undefined);
  private calls = 0;
  private lastEvictionCall = 0;

  constructor(private readonly capacity: number) {}

  nextCall(): number {
    return ++this.calls;
  }

  folderAt(real: Bytes, call: number): Folder {
    const { root, parts } = paths.split(real);
    if (!this.hasRoomFor(parts.length * FOLDER_BYTES, call)) return this.known([root, ...parts], call);
    let folder = this.top;
    for (const name of [root, ...parts]) {
      folder = folder.child(name) ?? this.addPlaceholder(folder, name);
      folder.usedBy = call;
    }
    return folder;
  }

  /** The folder's stamp was found unchanged, and nothing has put it in doubt since the check began. */
  confirm(folder: Folder): void {
    if (!folder.isCurrent) this.watcher?.request();
    folder.isCurrent = folder.watch !== 0;
  }

  /** Takes in a fresh listing, and returns its subfolders. */
  store(folder: Folder, read: Read, doubts: number, call: number): readonly Folder[] {
    const names = subfolderNames(read.entries);
    const growth = read.entries.length - folder.entries.length + (names.length - folder.children.length) * FOLDER_BYTES;
    const fits = read.stamp !== '' && folder.parent && this.hasRoomFor(growth, call);
    // Making room can evict the folder itself.
    if (!fits || !folder.parent) {
      this.forget(folder);
      return names.map((name) => new Folder(name, undefined));
    }
    if (folder.stamp !== '' && !isSameFolder(folder.stamp, read.stamp)) this.forget(folder);
    // Watches added before this folder was known could not be checked against it.
    if (folder.stamp === '') for (const child of folder.children) this.watcher?.release(child);
    if (folder.watch === 0) for (const child of folder.children) this.doubtAll(child);
    this.endCurrency(folder);
    this.replaceChildren(folder, names);
    this.bytes += read.entries.length - folder.entries.length;
    folder.entries = read.entries;
    folder.stamp = read.stamp;
    // A read that overlapped a change, or another read, may be the older of the two.
    const isUndisturbed = folder.doubts++ === doubts;
    folder.isSettled = read.isSettled && isUndisturbed;
    folder.isCurrent = folder.watch !== 0 && isUndisturbed;
    this.watcher?.request();
    return folder.children;
  }

  /** The folder's own entries have changed. */
  expire(folder: Folder): void {
    this.endCurrency(folder);
    folder.isSettled = false;
    folder.doubts++;
  }

  /** No watch at or below `from` counts until its folder has been checked by path. */
  doubtAll(from: Folder): void {
    from.forEachBelow((folder) => {
      this.endCurrency(folder);
      folder.doubts++;
      return true;
    });
  }

  /** Drops all that is known at and below `from`, which stays in its parent's list. */
  forget(from: Folder): void {
    if (!from.parent) return;
    from.forEachBelow((folder) => {
      this.bytes -= folder.entries.length + folder.children.length * FOLDER_BYTES;
      this.watcher?.release(folder);
      this.expire(folder);
      folder.entries = folder.stamp = '';
      folder.children = NO_FOLDERS;
      if (folder !== from) folder.parent = undefined;
      return true;
    });
  }

  /** Gives the folder a digest, if all below it is current and small enough. Says whether it has one. */
  digest(folder: Folder): boolean {
    if (folder.digest !== '' || folder.children.length === 0) return true;
    const members: Folder[] = [];
    let room = Math.min(MOST_DIGEST_BYTES, this.capacity - this.bytes);
    folder.forEachBelow((member) => {
      room = member.isCurrent ? room - member.entries.length : -1;
      return room >= 0 && members.push(member) > 0;
    });
    if (room < 0) return false;
    for (const member of members) this.dropDigest(member);
    folder.digest = members.map((member) => member.entries).join('');
    this.bytes += folder.digest.length;
    return true;
  }

  private endCurrency(folder: Folder): void {
    if (!folder.isCurrent) return;
    folder.isCurrent = false;
    // A digest covers only current folders, so none lies above one that is not.
    this.dropDigest(folder);
    for (let above = folder.parent; above?.isCurrent; above = above.parent) this.dropDigest(above);
  }

  private dropDigest(folder: Folder): void {
    this.bytes -= folder.digest.length;
    folder.digest = '';
  }

  private known(names: Bytes[], call: number): Folder {
    let folder: Folder | undefined = this.top;
    for (const name of names) {
      folder = folder?.child(name);
      if (folder) folder.usedBy = call;
    }
    return folder ?? new Folder('', undefined);
  }

  private addPlaceholder(parent: Folder, name: Bytes): Folder {
    const child = new Folder(name, parent);
    parent.children = parent.children.toSpliced(parent.placeOf(name), 0, child);
    this.bytes += FOLDER_BYTES;
    this.expire(parent);
    return child;
  }

  private replaceChildren(folder: Folder, names: Bytes[]): void {
    const old = folder.children;
    const children = names.map((name) => (old.length > 0 && folder.child(name)) || new Folder(name, folder));
    folder.children = children.length > 0 ? children : NO_FOLDERS;
    this.bytes += (children.length - old.length) * FOLDER_BYTES;
    if (old.length === 0) return;
    // A name is a slice of its listing, and would keep the old one alive.
    for (const [index, child] of children.entries()) child.name = names[index];
    for (const child of old) {
      if (folder.child(child.name)) continue;
      this.forget(child);
      child.parent = undefined;
    }
  }

  /** Evicts what earlier calls left, oldest first. What this call has used stays, so a huge tree cannot thrash. */
  private hasRoomFor(growth: number, call: number): boolean {
    if (this.capacity === 0) return false;
    if (this.bytes + growth <= this.capacity) return true;
    if (this.lastEvictionCall >= call) return false;
    for (let age = call; age > 0 && this.bytes + growth > this.capacity * FILL_AFTER_EVICTION; ) {
      age >>>= 1;
      this.evictUnusedSince(call - age);
      if (age === 0) this.lastEvictionCall = call;
    }
    return this.bytes + growth <= this.capacity;
  }

  private evictUnusedSince(call: number): void {
    this.top.forEachBelow((folder) => {
      // A call that searched a digest used all below it.
      if (folder === this.top || folder.usedBy >= call) return folder.digest === '';
      this.forget(folder);
      return false;
    });
  }
}

interface Read {
  entries: Entries;
  stamp: Stamp;
  isSettled: boolean;
}

export function isSameFolder(a: Stamp, b: Stamp): boolean {
  return a.slice(0, IDENTITY_LENGTH) === b.slice(0, IDENTITY_LENGTH);
}
