import { forLine, printable } from '../base/escapes.js';
import type { FoundLine } from '../queries/search/output.js';
import { DEFAULT_SEARCH_LIMIT, type SearchOptions, type SearchResult, search } from '../queries/search/search.js';
import type { Position } from '../queries/window.js';
import { type Context, notesFor, painter, roomBeside } from '../reply/context.js';
import { counted } from '../reply/format.js';
import { type Layout, pageOfAll, RAW_PATHS } from '../reply/page.js';
import { wireSize } from '../reply/size.js';
import { toOptions } from './arguments.js';
import { globHints } from './find-hints.js';
import { defineTool, IGNORING_WALK_ARGS, PAGE_ARGS } from './tool.js';

const MOST_CONTEXT = 100;
/** For a row's number and marks, and the words around a cursor. */
const PAGING_BYTES = 170;
const LEAST_PART_BYTES = 40;
const SPLIT_LINES = 'A line too long for one reply goes on after "…".';

/** `key` is the file's path, and `rank` the line's number, with a fraction for the later parts of a line. */
type Row = Position & { count: number; found?: FoundLine };

export const searchTool = defineTool({
  name: 'search_text',
  title: 'Search file contents',
  description:
    'Searches inside files with ripgrep. To search names use files_find, and to read around a hit read_file. Hidden files ' +
    'are searched; binary, ignored and secret ones are not. Replies with each file\'s path and then its "LINE:text" rows ' +
    '("LINE-text" for context), in path order.',
  args: {
    pattern: {
      type: 'string',
      required: true,
      description: 'A regular expression (Rust syntax), matched on each line.',
    },
    path: { type: 'string', description: 'A folder or a file. Default: every allowed directory.' },
    glob: { type: 'string', description: 'Only these files: *.ts, src/**/*.{js,ts}.' },
    literal: { type: 'boolean', description: 'Take pattern as plain text.' },
    ignore_case: { type: 'boolean', description: 'Ignore case in pattern.' },
    context: { type: 'integer', maximum: MOST_CONTEXT, description: 'Lines to show before and after each match.' },
    output: { type: 'string', values: ['lines', 'files', 'count'], description: 'Default lines.' },
    limit: {
      type: 'integer',
      minimum: 1,
      description: `Most matching lines, or files, in all. Default ${DEFAULT_SEARCH_LIMIT}.`,
    },
    ...IGNORING_WALK_ARGS,
    ...PAGE_ARGS,
  },
  command: {
    name: 'search',
    positional: ['pattern', 'path'],
    listsPaths: true,
    examples: ["'TODO|FIXME' src --glob '*.ts'", "--literal 'parse(' --context 2", '--output count -- --help'],
  },
  async run(args, context) {
    const options: SearchOptions = { ...toOptions(args), ...(context.terminal?.rawPaths && { output: 'files' }) };
    const result = await search(context.call, options);
    const rows = result.files.flatMap(({ path: key, count, lines }): Row[] =>
      lines.length > 0 ? lines.map((found) => ({ rank: found.line, key, count, found })) : [{ rank: 0, key, count }],
    );
    const isMiss = rows.length === 0;
    const notes = [...notesFor(context, isMiss), ...ownNotes(context, options, result, rows)];
    const limit = options.limit ?? DEFAULT_SEARCH_LIMIT;
    const closingNotes = result.hasMore
      ? [`Stopped at limit (${limit}); there are more matches. Raise limit, or narrow with path or glob.`]
      : [];
    const room = roomBeside(context, [...notes, SPLIT_LINES]) - PAGING_BYTES;
    const parts = rows.flatMap((row) => inParts(row, room));
    if (parts.length > rows.length) notes.push(SPLIT_LINES);
    return { ...pageOfAll(context, parts, layoutFor(options, context), { notes, closingNotes }), isMiss };
  },
});

/** A line that no page could hold goes on in further rows with the same number, so its match is never lost. */
function inParts(row: Row, room: number): Row[] {
  const { key, found } = row;
  if (!found || room === Number.POSITIVE_INFINITY) return [row];
  // The path is in the heading, and again in the cursor, as base64.
  const most = room - wireSize(forLine(key)) - Math.ceil((wireSize(key) * 4) / 3);
  if (most < LEAST_PART_BYTES || wireSize(printable(found.text)) <= most) return [row];
  const texts = [''];
  let size = 0;
  for (const character of found.text) {
    const cost = wireSize(printable(character));
    if (size + cost > most) {
      texts[texts.length - 1] += '…';
      texts.push('…');
      size = 0;
    }
    texts[texts.length - 1] += character;
    size += cost;
  }
  return texts.map((text, at) => ({ ...row, rank: found.line + at / texts.length, found: { ...found, text } }));
}

function layoutFor({ output, context: around }: SearchOptions, context: Context): Layout<Row> {
  if (context.terminal?.rawPaths) return RAW_PATHS;
  const paint = painter(context);
  return {
    row({ key, count, found }, previous) {
      if (!found) return `${forLine(key)}${output === 'count' ? `:${count}` : ''}\n`;
      const heading = previous?.key === key ? '' : `${previous ? '\n' : ''}${paint('l', forLine(key))}\n`;
      const gap = around && previous?.key === key && Math.floor(previous.rank) + 1 < found.line ? '--\n' : '';
      return `${heading}${gap}${found.line}${found.isMatch ? ':' : '-'}${printable(found.text)}\n`;
    },
  };
}

function ownNotes({ call }: Context, options: SearchOptions, result: SearchResult, rows: Row[]): string[] {
  const cutCount = rows.filter((row) => row.found?.isCut).length;
  if (cutCount > 0) return [`Cut ${counted(cutCount, 'very long line')} at "…". read_file gives a whole line.`];
  if (rows.length > 0 || call.timeout) return [];
  if (result.searchedCount === 0 && options.glob !== undefined)
    return ['No file matches glob, so nothing was searched.', ...globHints(options.glob)];
  const notes = result.binaryCount > 0 ? [`Did not search ${counted(result.binaryCount, 'binary file')}.`] : [];
  const looksLikeCode = !options.literal && /\w\(.*\)|\w\[.*\]|\$[\w{]|\w\+\+|\?\./.test(options.pattern);
  if (looksLikeCode)
    notes.push('pattern was read as a regular expression. To search for it as it is, pass literal: true.');
  return notes;
}
