/**
 * Content search. Our walk decides which files count and ripgrep does the matching. What is shown is
 * always read from a descriptor that the engine opened itself, so a swapped symlink leaks nothing.
 */
import { devNull } from 'node:os';
import { type Bytes, toText } from '../../base/bytes.js';
import type { Call } from '../../walk/call.js';
import { candidatesAmong } from './candidates.js';
import { type FileOptions, filesToSearch } from './files.js';
import type { SearchFile } from './folder.js';
import { type OpenFile, openAtOnce, withTextFiles } from './opened.js';
import { type FoundLine, parseLine, splitRecord } from './output.js';
import { FIRST_INHERITED, type PatternOptions, Ripgrep } from './ripgrep.js';

export const DEFAULT_SEARCH_LIMIT = 100;
/** Up to this many files, a first pass would cost more than it saves. */
const FEW_FILES = 200;
const LINE_FEED = 0x0a;

export interface SearchOptions extends FileOptions, PatternOptions {
  /** Lines to show before and after each match. */
  context?: number;
  output?: 'lines' | 'files' | 'count';
  /** The most matching lines; with `files` or `count`, the most files. */
  limit?: number;
}

export interface FileMatches {
  path: Bytes;
  /** Matching lines. With `output: 'files'` counting stops at the first. */
  count: number;
  lines: FoundLine[];
}

export interface SearchResult {
  files: FileMatches[];
  hasMore: boolean;
  searchedCount: number;
  /** How many files were binary. A search of many files opens few of them, and leaves this at 0. */
  binaryCount: number;
}

export async function search(call: Call, options: SearchOptions): Promise<SearchResult> {
  const ripgrep = new Ripgrep(call, options);
  const collector = new Collector(call, ripgrep, options);
  try {
    const files = await filesToSearch(call, options);
    collector.result.searchedCount = files.length;
    await call.untilDeadline(async () => {
      for await (const group of files.length <= FEW_FILES
        ? [files]
        : candidatesAmong(call, ripgrep, files, collector.left)) {
        await collector.searchAll(group);
        if (collector.result.hasMore) break;
      }
      // A bad pattern is an error even when there is nothing to search.
      if (!ripgrep.hasRun) await ripgrep.run({ flags: [], paths: [devNull], separator: LINE_FEED, take: () => true });
    });
    return collector.result;
  } finally {
    ripgrep.close();
  }
}

class Collector {
  readonly result: SearchResult = { files: [], hasMore: false, searchedCount: 0, binaryCount: 0 };
  left: number;

  constructor(
    private readonly call: Call,
    private readonly ripgrep: Ripgrep,
    private readonly options: SearchOptions,
  ) {
    this.left = options.limit ?? DEFAULT_SEARCH_LIMIT;
  }

  async searchAll(files: SearchFile[]): Promise<void> {
    const most = openAtOnce(this.call.engine.disk);
    for (let at = 0, step = 0; at < files.length && !this.result.hasMore; at += step) {
      step = Math.min(most, Math.max(this.left + 1, FEW_FILES));
      await withTextFiles(this.call, files.slice(at, at + step), async (opened, binary) => {
        // After a first pass, the count would tell what that pass matched.
        if (this.result.searchedCount <= FEW_FILES) this.result.binaryCount += binary.length;
        if (opened.length > 0) await this.searchOpened(opened);
      });
    }
  }

  private async searchOpened(opened: OpenFile[]): Promise<void> {
    // Windows has no /dev/fd.
    const inherits = process.platform !== 'win32';
    const byPath = new Map(
      opened.map(({ file }, index) => [inherits ? `/dev/fd/${FIRST_INHERITED + index}` : toText(file.real), file]),
    );
    const unreadable = await this.ripgrep.run({
      // Hits held in ripgrep's buffer would not count towards the limit, and would be lost at the deadline.
      flags: ['--line-buffered', ...this.flags()],
      paths: [...byPath.keys()],
      descriptors: inherits ? opened.map(({ descriptor }) => descriptor) : [],
      separator: LINE_FEED,
      take: (record) => {
        const { path, rest } = splitRecord(record);
        const { shown } = byPath.get(path) as SearchFile;
        return this.wantsLines ? this.takeLine(shown, parseLine(rest)) : this.takeCount(shown, Number(rest.toString()));
      },
    });
    for (const [path, reason] of unreadable)
      this.call.omissions.unreadable.add((byPath.get(path) as SearchFile).shown, reason);
  }

  private get wantsLines(): boolean {
    return (this.options.output ?? 'lines') === 'lines';
  }

  private flags(): string[] {
    // One thread keeps the files in order, so the search can stop at the limit.
    if (this.options.output === 'files') return ['--threads=1', '--count', '--max-count=1'];
    if (this.options.output === 'count') return ['--threads=1', '--count'];
    const context = [`--context=${this.options.context ?? 0}`, '--no-context-separator'];
    const most = Number.isFinite(this.left) ? [`--max-count=${this.left + 1}`] : [];
    return ['--threads=1', '--no-heading', '--line-number', '--column', ...context, ...most];
  }

  private takeCount(path: Bytes, count: number): boolean {
    this.result.hasMore = this.left-- === 0;
    if (!this.result.hasMore) this.result.files.push({ path, count, lines: [] });
    return !this.result.hasMore;
  }

  private takeLine(path: Bytes, found: FoundLine): boolean {
    const { files } = this.result;
    let file = files.at(-1);
    if (this.left === 0) {
      this.result.hasMore = found.isMatch;
      const lastMatch = file?.path === path ? file.lines.findLast((line) => line.isMatch) : undefined;
      const trailsLastMatch = !found.isMatch && lastMatch && found.line <= lastMatch.line + (this.options.context ?? 0);
      if (!trailsLastMatch) return !found.isMatch;
    }
    if (file?.path !== path) {
      file = { path, count: 0, lines: [] };
      files.push(file);
    }
    file.lines.push(found);
    if (found.isMatch) {
      file.count++;
      this.left--;
    }
    return true;
  }
}
