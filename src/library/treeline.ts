import type { EntryType } from '../base/entries.js';
import { invalid, TreelineError } from '../base/errors.js';
import { forData, forLine } from '../base/escapes.js';
import { Content } from '../queries/content.js';
import { find, groupByExtension } from '../queries/find.js';
import type { FindOptions } from '../queries/find-filter.js';
import { info } from '../queries/info.js';
import { type ListOptions, list } from '../queries/list.js';
import { type LocateOptions, locate } from '../queries/locate.js';
import { type LongListOptions, longList } from '../queries/long-list.js';
import { Outliner } from '../queries/overview/outline.js';
import { type OverviewOptions, survey } from '../queries/overview/survey.js';
import { checkRange, type LineRange, readRange } from '../queries/read.js';
import { type SearchOptions, search } from '../queries/search/search.js';
import { type TreeOptions, tree } from '../queries/tree.js';
import { type UsageOptions, usage } from '../queries/usage.js';
import { inSlices, type Stretch } from '../queries/window.js';
import { directoryTreeTool } from '../tools/directory-tree.js';
import { findTool } from '../tools/find.js';
import { infoTool } from '../tools/info.js';
import { listDirectoryTool } from '../tools/list-directory.js';
import { locateTool } from '../tools/locate.js';
import { longListTool } from '../tools/long-list.js';
import { overviewTool } from '../tools/overview.js';
import { readTool } from '../tools/read.js';
import { searchTool } from '../tools/search.js';
import { usageTool } from '../tools/usage.js';
import { toFileDetails, toFileInfo, toFolderSummary, toTreeEntry } from './data.js';
import type { Session } from './session.js';
import type * as Data from './types.js';
import type { Abortable, Reported, Stream } from './types.js';

const OVERVIEW_LINES = 120;
const PIECE_LENGTH = 65_536;
const ALL = Number.POSITIVE_INFINITY;

/** The tools as typed methods. Options are the tools' arguments in camel case. Make one with `createTreeline`. */
export class Treeline {
  /** @internal */
  constructor(private readonly session: Session) {}

  /** Entries that pass every filter, as GNU find would give them, in path order unless `sort` says otherwise. */
  find(options: FindOptions & { limit?: number } & Abortable = {}): Stream<Data.FoundEntry> {
    return this.session.stream(findTool, options, async function* (checked, step) {
      const fetch = (stretch: Stretch) => step((call) => find(call, checked, stretch));
      for await (const { rows } of inSlices(fetch, checked.limit ?? ALL, (checked.sort ?? 'path') === 'path')) {
        yield rows.map(({ key, type, size, modified }) => ({ path: forData(key), type, size, mtimeMs: modified }));
      }
    });
  }

  /** Count and bytes for each extension among the matches, the most common first. */
  extensions(
    options: FindOptions & Abortable = {},
  ): Promise<{ groups: { extension: string; count: number; bytes: number }[] } & Reported> {
    return this.session.run(options, async (call) => {
      const groups = await groupByExtension(call, this.session.check(findTool, options));
      return { groups: groups.map(({ key, count, bytes }) => ({ extension: forData(key), count, bytes })) };
    });
  }

  /** The rows of `list_directory`: depth first, and at most 100 from each nested directory. */
  list(options: ListOptions & { path: string } & Abortable): Stream<Data.ListedEntry> {
    return this.session.stream(listDirectoryTool, options, async function* (checked, step) {
      for await (const { rows } of inSlices((stretch) => step((call) => list(call, checked, stretch)), ALL, true)) {
        yield rows.map(({ rank: _rank, key: _key, ...row }) => ({ ...row, path: forData(row.path) }));
      }
    });
  }

  tree(options: TreeOptions & { path: string } & Abortable): Promise<{ entries: Data.TreeEntry[] } & Reported> {
    return this.session.run(options, async (call) => {
      const { children = [] } = await tree(call, this.session.check(directoryTreeTool, options));
      return { entries: children.map(toTreeEntry) };
    });
  }

  /** Totals for the folders where most of the content is. */
  overview(options: OverviewOptions & Abortable = {}): Promise<Data.FolderSummary & Reported> {
    return this.session.run(options, async (call) => {
      const root = await survey(call, this.session.check(overviewTool, options));
      return toFolderSummary(new Outliner(root, OVERVIEW_LINES).outline(OVERVIEW_LINES));
    });
  }

  /** One directory, as `ls -l` shows it. */
  ls(options: LongListOptions & Abortable = {}): Promise<{ entries: Data.FileDetails[] } & Reported> {
    return this.session.run(options, async (call) => {
      const { entries } = await longList(call, this.session.check(longListTool, options));
      return { entries: entries.map(toFileDetails) };
    });
  }

  /** Sizes as GNU du counts them, largest first. */
  usage(
    options: UsageOptions & Abortable = {},
  ): Promise<{ totalSize: number; entries: { path: string; size: number }[] } & Reported> {
    return this.session.run(options, async (call) => {
      const { totalSize, rows } = await usage(call, this.session.check(usageTool, options), {});
      return { totalSize, entries: rows.map(({ key, size }) => ({ path: forData(key), size })) };
    });
  }

  /** The paths closest to a half-remembered name, best first. */
  locate(
    options: LocateOptions & Abortable,
  ): Promise<{ entries: { path: string; type: EntryType; isIgnored: boolean }[] } & Reported> {
    return this.session.run(options, async (call) => {
      const { rows } = await locate(call, this.session.check(locateTool, options));
      return { entries: rows.map(({ key, type, isIgnored }) => ({ path: forData(key), type, isIgnored })) };
    });
  }

  /** Matching lines, grouped by file. `hasMore` says that `limit` (by default 100) cut them short. */
  search(options: SearchOptions & Abortable): Promise<{ files: Data.SearchedFile[]; hasMore: boolean } & Reported> {
    return this.session.run(options, async (call) => {
      const { files, hasMore } = await search(call, this.session.check(searchTool, options));
      return { files: files.map((file) => ({ ...file, path: forData(file.path) })), hasMore };
    });
  }

  /** The lines of a text file, without their line ends. */
  read(options: LineRange & { path: string } & Abortable): Stream<Data.Line> {
    return this.session.stream(readTool, options, async function* (checked, step) {
      if (checked.path === undefined) throw invalid('path is required: the file to read.');
      const content = await step(async (call) => {
        checkRange(checked);
        return Content.open(call, await call.checkPath(checked.path, true));
      });
      if (content.isBinary)
        throw new TreelineError('NOT_A_FILE', `${forLine(content.path.shown)} is binary, and has no lines.`);
      let text = '';
      for await (const pieces of readRange(content, checked, PIECE_LENGTH).pieces) {
        const lines: Data.Line[] = [];
        for (const piece of pieces) {
          text = piece.column === 0 ? piece.text : text + piece.text;
          if (piece.endsLine) lines.push({ line: piece.line, text });
        }
        yield lines;
      }
    });
  }

  /** Describes the path itself: a symlink is not followed. */
  info(options: { path: string } & Abortable): Promise<Data.FileInfo & Reported> {
    return this.session.run(options, async (call) =>
      toFileInfo(await info(call, this.session.check(infoTool, options).path)),
    );
  }

  /** Cancels calls in flight, and frees the cache, its watches and the threads. The process can exit without it. */
  close(): void {
    this.session.close();
  }
}
