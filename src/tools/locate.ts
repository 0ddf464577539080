import { forLine } from '../base/escapes.js';
import { DEFAULT_LOCATE_LIMIT, type Located, locate } from '../queries/locate.js';
import { notesFor, painter } from '../reply/context.js';
import { counted } from '../reply/format.js';
import { type Layout, pageOfAll, RAW_PATHS } from '../reply/page.js';
import { defineTool, PAGE_ARGS, WALK_ARGS } from './tool.js';

export const locateTool = defineTool({
  name: 'locate_file',
  title: 'Locate by rough name',
  description:
    'Finds a file or folder from a half-remembered name. For an exact pattern use files_find. Case, separators, word ' +
    'order, accents and one typo do not matter, and ignored files rank last. Replies with one path on each line, best first; ' +
    'folders end in /.',
  args: {
    query: { type: 'string', required: true, description: 'The name as you recall it, such as "user profile".' },
    path: { type: 'string', description: 'Where to look. Default: every allowed directory.' },
    limit: { type: 'integer', minimum: 1, description: `Most paths. Default ${DEFAULT_LOCATE_LIMIT}.` },
    ...WALK_ARGS,
    ...PAGE_ARGS,
  },
  command: {
    name: 'locate',
    positional: ['query', 'path'],
    listsPaths: true,
    examples: ["'user profile'", 'invoce ~/Documents'],
  },
  async run(args, context) {
    const { rows, total = 0 } = await locate(context.call, args);
    const isMiss = rows.length === 0;
    const notes = notesFor(context, isMiss);
    if (isMiss && !context.call.timeout)
      notes.push('No name is close. Try fewer words, or search_text for the contents.');
    const weaker = total - rows.length;
    const closingNotes =
      weaker > 0 ? [`Left out ${counted(weaker, 'weaker match', 'weaker matches')}. Raise limit for more.`] : [];
    const paint = painter(context);
    const text: Layout<Located> = {
      row: ({ key, type }) => `${paint(type, forLine(key))}${type === 'd' ? '/' : ''}\n`,
    };
    return {
      ...pageOfAll<Located>(context, rows, context.terminal?.rawPaths ? RAW_PATHS : text, { notes, closingNotes }),
      isMiss,
    };
  },
});
