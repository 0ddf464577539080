import { hasCode } from '../base/errors.js';
import { forLine, printable } from '../base/escapes.js';
import { joinPath } from '../disk/disk.js';
import { type ListRow, list, NESTED_ITEMS_SHOWN } from '../queries/list.js';
import { type Context, painter } from '../reply/context.js';
import { shortened } from '../reply/format.js';
import { type Layout, pageOfSource, type Source } from '../reply/page.js';
import { defineTool, PAGE_ARGS, WALK_ARGS } from './tool.js';

/** A character takes up to 4 bytes, and the path that is echoed may have half of the reply. */
const BUDGET_PER_ECHOED_CHARACTER = 8;

export const listDirectoryTool = defineTool({
  name: 'list_directory',
  title: 'List a directory',
  description:
    'Lists a directory, two levels deep by default. For a first look at an unknown tree use directory_overview, and for ' +
    'sizes and owners files_list. A nested directory shows only its first 100 items, and a symlink counts as a file. ' +
    'Replies with one "[DIR] PATH" or "[FILE] PATH" line for each entry, relative to path.',
  args: {
    path: { type: 'string', required: true, description: 'The directory to list.' },
    depth: { type: 'integer', minimum: 1, description: '1 is the direct contents. Default 2.' },
    origin: { type: 'string', description: 'Ignored.', mcpOnly: true },
    ...WALK_ARGS,
    ...PAGE_ARGS,
  },
  command: { name: 'list', positional: ['path'], examples: ['', 'src --depth 3 --gitignore'] },
  async run(args, context) {
    let firstCut: ListRow | undefined;
    const source: Source<ListRow> = {
      isInPathOrder: true,
      async fetch(stretch) {
        const slice = await list(context.call, args, stretch);
        firstCut ??= slice.rows.find((row) => row.kind === 'cut');
        return slice;
      },
      explain: async () => (firstCut ? [cutNote(args.path, firstCut)] : []),
    };
    try {
      return { ...(await pageOfSource(context, source, layout(context))), isMiss: false };
    } catch (error) {
      if (!hasCode(error, 'NOT_FOUND', 'PERMISSION_DENIED') || context.terminal) throw error;
      const [tag, reason] =
        error.code === 'NOT_FOUND' ? ['NOT_FOUND', 'it does not exist'] : ['DENIED', 'permission denied'];
      const path = shortened(printable(args.path), Math.floor(context.budget / BUDGET_PER_ECHOED_CHARACTER));
      return { text: `[${tag}] ${path} — ${reason}`, notes: [] };
    }
  },
});

function layout(context: Context): Layout<ListRow> {
  const paint = painter(context);
  return {
    separator: '\n',
    row(row) {
      const path = forLine(row.path);
      if (row.kind === 'entry') return `${row.type === 'd' ? '[DIR]' : '[FILE]'} ${paint(row.type, path)}`;
      if (row.kind === 'unreadable') return `[DENIED] ${path} — ${row.reason}`;
      const hidden = row.total - NESTED_ITEMS_SHOWN;
      return `[WARNING] ${path}: ${hidden} items hidden (showing first ${NESTED_ITEMS_SHOWN} of ${row.total} total)`;
    },
  };
}

function cutNote(start: string, cut: ListRow): string {
  const example = shortened(joinPath(printable(start), forLine(cut.path)), 120);
  return `A nested directory shows only its first ${NESTED_ITEMS_SHOWN} items. To see all of one, give it as path: ${example}`;
}
