import type { CheckedPath } from '../access/check.js';
import type { Bytes } from '../base/bytes.js';
import type { Entries } from '../base/entries.js';
import { joinPath } from '../disk/disk.js';
import { type Folder, NO_FOLDERS } from './folder.js';
import type { Scope } from './scope.js';

/** One folder as one walk sees it. `State` is whatever the query carries down. */
export class Directory<State> {
  /** What the rules leave visible. */
  entries: Entries = '';
  /** Whether it holds nothing that the policy allows, excluded and ignored entries counted. */
  isEmpty = false;
  /** Whether any rule took something out of `entries`. */
  hidesEntries = false;
  subfolders: readonly Folder[] = NO_FOLDERS;
  private knownPath: Bytes | undefined;
  private knownReal: Bytes | undefined;

  constructor(
    readonly start: CheckedPath,
    readonly parent: Directory<State> | undefined,
    readonly folder: Folder,
    /** 0 for the start. */
    readonly depth: number,
    public scope: Scope,
    readonly state: State,
  ) {
    this.knownPath = parent ? undefined : '';
    this.knownReal = parent ? undefined : start.real;
  }

  /** Below the start, with a trailing slash; empty for the start. Built only if someone asks. */
  get path(): Bytes {
    if (this.knownPath !== undefined) return this.knownPath;
    // A loop, since a tree can be deeper than the stack.
    const unbuilt: Directory<State>[] = [];
    let above: Directory<State> = this;
    for (; above.knownPath === undefined; above = above.parent as Directory<State>) unbuilt.push(above);
    let path = above.knownPath;
    for (const directory of unbuilt.reverse()) {
      path += `${directory.folder.name}/`;
      directory.knownPath = path;
    }
    return path;
  }

  get real(): Bytes {
    const { parent, folder } = this;
    // Only the start can end in a slash.
    this.knownReal ??= this.depth === 1 ? joinPath(this.start.real, folder.name) : `${parent?.real}/${folder.name}`;
    return this.knownReal;
  }

  /** As replies print it. */
  get shown(): Bytes {
    return this.parent ? this.parent.shownPrefix + this.folder.name : this.start.shown;
  }

  /** What replies print before the name of an entry here. */
  get shownPrefix(): Bytes {
    return joinPath(this.start.shown, this.path);
  }
}
