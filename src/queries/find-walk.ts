import type { CheckedPath } from '../access/check.js';
import type { Bytes } from '../base/bytes.js';
import {
  type Entries,
  type EntryType,
  filterEntries,
  forEachEntry,
  forEachEntryWith,
  packEntry,
} from '../base/entries.js';
import { joinPath } from '../disk/disk.js';
import { Stat } from '../disk/stats.js';
import type { Patterns } from '../filters/patterns.js';
import type { Call } from '../walk/call.js';
import type { Directory } from '../walk/directory.js';
import type { Place } from '../walk/stat-queue.js';
import { type Visitor, Walk } from '../walk/walk.js';
import { compileFilter, type FindFilter, type FindOptions } from './find-filter.js';
import { placeOf, shownName, startsOf, statusOf } from './starts.js';

/** Where matches go. */
export interface MatchSink {
  /** A match whose stat has been read. Its path is `prefix + name`. */
  add(prefix: Bytes, name: Bytes, status: Stat): void;
  /** If present, takes the matches of a folder that needed no stat. */
  addListed?(place: Place, matches: Entries): void;
  reaches?(directory: Directory<unknown>): boolean;
}

interface State {
  glob: Patterns | undefined;
  /** For `empty`: the folder passes every test on its name, and only its listing can say the rest. */
  isCandidate: boolean;
}

/** Walks every start and hands each entry that passes the filters to `sink`. */
export async function findMatches(call: Call, options: FindOptions, sink: MatchSink): Promise<void> {
  const filter = compileFilter(options);
  const finder = new Finder(call, options, filter, sink);
  await call.untilDeadline(async () => {
    for (const start of await startsOf(call, options.path, false)) await finder.search(start);
  });
}

class Finder implements Visitor<State> {
  private readonly walk: Walk<State>;
  private readonly needle: string;
  private readonly takesAll: boolean;
  // The folder being matched. Fields, because a closure for each folder would cost more than most folders do.
  private matches: Entries = '';
  private glob: Patterns | undefined;

  constructor(
    private readonly call: Call,
    options: FindOptions,
    private readonly filter: FindFilter,
    private readonly sink: MatchSink,
  ) {
    this.walk = new Walk(call, options, this);
    this.needle = filter.name?.needle || (filter.types?.length === 1 && filter.types !== 'f' ? `${filter.types}/` : '');
    this.takesAll = !filter.name && !filter.glob && filter.types === undefined;
  }

  async search(start: CheckedPath): Promise<void> {
    const { filter } = this;
    const status = statusOf(start);
    const name = shownName(start);
    // A glob is on the path below the start, which a folder has for its entries only.
    const isNamed = (status.type !== 'd' || !filter.glob) && this.passes(name, status.type, filter.glob);
    const isCandidate = isNamed && filter.empty && status.type === 'd';
    if (isNamed && !isCandidate && (!filter.broken || status.type !== 'l' || (await this.dangling([start.real]))[0])) {
      this.offer('', start.shown, status);
    }
    if (status.type === 'l') this.call.omissions.linkStarts.add(start.shown);
    if (status.type === 'd') await this.walk.run(start, { glob: filter.glob, isCandidate });
  }

  visit(directory: Directory<State>): void {
    const { entries, state } = directory;
    if (state.isCandidate && directory.isEmpty) this.offerEmptyFolder(directory);
    if (directory.depth >= this.filter.maxDepth || (state.glob && !state.glob.mayMatchAny(entries))) return;
    if (this.filter.name?.sieve?.test(entries) === false) return;
    this.matches = this.takesAll ? entries : '';
    this.glob = state.glob;
    if (this.needle !== '') forEachEntryWith(entries, this.needle, this.collect);
    else if (!this.takesAll) forEachEntry(entries, this.collect);
    if (this.matches === '') return;
    if (this.filter.broken) this.offerBroken(placeOf(directory), this.matches);
    else this.offerListed(placeOf(directory), this.matches);
  }

  descend({ state, depth }: Directory<State>, name: Bytes): State | undefined {
    const { filter } = this;
    const isCandidate = filter.empty && depth < filter.maxDepth && this.passes(name, 'd', state.glob);
    const glob = state.glob?.descend(name);
    if (!isCandidate && (depth + 1 >= filter.maxDepth || glob?.isEmpty)) return undefined;
    return glob === state.glob && isCandidate === state.isCandidate ? state : { glob, isCandidate };
  }

  mayWantAny({ state }: Directory<State>, entries: Entries): boolean {
    if (state.isCandidate) return true;
    const mayHaveName = entries.includes(this.needle) && (this.filter.name?.sieve?.test(entries) ?? true);
    return mayHaveName && (state.glob?.mayMatchAnyBelow(entries) ?? true);
  }

  isStillWanted(directory: Directory<State>): boolean {
    return this.sink.reaches?.(directory) ?? true;
  }

  private readonly collect = (name: Bytes, type: EntryType): void => {
    if (this.passes(name, type, this.glob) && !(this.filter.empty && type === 'd'))
      this.matches += packEntry(type, name);
  };

  private passes(name: Bytes, type: EntryType, glob: Patterns | undefined): boolean {
    const { types, name: matcher } = this.filter;
    return (
      (types?.includes(type) ?? true) && (matcher?.test(name) ?? true) && (glob?.matches(name, type === 'd') ?? true)
    );
  }

  private offer(prefix: Bytes, name: Bytes, status: Stat): void {
    if (this.filter.status?.(status) ?? true) this.sink.add(prefix, name, status);
  }

  private offerListed(place: Place, matches: Entries): void {
    if (this.sink.addListed && !this.filter.status) this.sink.addListed(place, matches);
    else {
      this.walk.stats.add(place, matches, (name, status, listedType) => {
        if (status.type === listedType || !this.filter.types) this.offer(place.shownPrefix, name, status);
      });
    }
  }

  private offerEmptyFolder({ parent, folder, start }: Directory<State>): void {
    if (parent) this.offerListed(placeOf(parent), packEntry('d', folder.name));
    else this.offer('', start.shown, new Stat(start.status));
  }

  private offerBroken(place: Place, matches: Entries): void {
    const others = filterEntries(matches, (_, type) => type !== 'l');
    if (others !== '') this.offerListed(place, others);
    const names: Bytes[] = [];
    forEachEntryWith(matches, 'l/', (name) => names.push(name));
    if (names.length === 0) return;
    this.walk.batches.track(this.dangling(names.map((name) => joinPath(place.real, name))), (verdicts) => {
      const broken = names.filter((_, index) => verdicts[index]).map((name) => packEntry('l', name));
      if (broken.length > 0) this.offerListed(place, broken.join(''));
    });
  }

  private dangling(links: Bytes[]): Promise<boolean[]> {
    return this.call.run('areDangling', { policy: this.call.policy, links });
  }
}
