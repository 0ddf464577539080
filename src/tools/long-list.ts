import { forJson, forLine, printable } from '../base/escapes.js';
import { type Details, modeString } from '../queries/details.js';
import { longList } from '../queries/long-list.js';
import type { Position } from '../queries/window.js';
import { notesFor, otherRootsNotes, painter } from '../reply/context.js';
import { counted, isoTime, sizeText } from '../reply/format.js';
import { jsonArray, type Layout, pageOfAll } from '../reply/page.js';
import { toOptions } from './arguments.js';
import { defineTool, FORMAT_ARGS, PAGE_ARGS, wantsJson } from './tool.js';

type Row = Details & Position;

export const longListTool = defineTool({
  name: 'files/list',
  title: 'List with details',
  description:
    'Shows one directory as ls -l does. For names alone or more levels use list_directory, and for one path get_file_info. ' +
    'Dot files need all: true. Replies with rows of mode, links, owner, group, size, UTC time, name and link target.',
  args: {
    path: { type: 'string', description: 'Default: the first allowed directory.' },
    all: { type: 'boolean', description: 'Include names that start with a dot.' },
    sort: { type: 'string', values: ['name', 'size', 'time'], description: 'Default name. Largest or newest first.' },
    reverse: { type: 'boolean', description: 'Reverse the order.' },
    dirs_first: { type: 'boolean', description: 'Directories before the rest.' },
    ...FORMAT_ARGS,
    ...PAGE_ARGS,
  },
  command: { name: 'ls', positional: ['path'], examples: ['--all', '/var/log --sort size --human-readable'] },
  async run(args, context) {
    const { entries, hiddenCount } = await longList(context.call, toOptions(args));
    const rows = entries.map((entry): Row => Object.assign(entry, { rank: 0, key: entry.name }));
    const notes = [...notesFor(context), ...otherRootsNotes(context, args.path)];
    if (hiddenCount > 0) notes.push(`Left out ${counted(hiddenCount, 'dot file')}. Pass all: true to include them.`);
    const paint = painter(context);
    const columns = (row: Row): string[] => [
      String(row.links),
      printable(row.owner),
      printable(row.group),
      sizeText(row.size, args.human_readable),
    ];
    const widths = [0, 0, 0, 0];
    for (const row of rows)
      for (const [at, text] of columns(row).entries()) widths[at] = Math.max(widths[at], text.length);
    const text: Layout<Row> = {
      row(row) {
        const cells = columns(row).map((cell, at) =>
          at === 1 || at === 2 ? cell.padEnd(widths[at]) : cell.padStart(widths[at]),
        );
        const target = row.target === undefined ? '' : ` -> ${forLine(row.target)}`;
        return `${modeString(row)} ${cells.join(' ')} ${isoTime(row.modified)} ${paint(row.type, forLine(row.name))}${target}\n`;
      },
    };
    return pageOfAll(context, rows, wantsJson(args) ? jsonArray(toJson) : text, { notes });
  },
});

function toJson(row: Row): object {
  const { type, links, owner, group, size, target } = row;
  const link = target === undefined ? undefined : forJson(target);
  return {
    name: forJson(row.name),
    type,
    mode: modeString(row),
    links,
    owner,
    group,
    size,
    mtime: isoTime(row.modified),
    target: link,
  };
}
