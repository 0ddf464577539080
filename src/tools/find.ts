import { forJson, forLine } from '../base/escapes.js';
import { type ExtensionGroup, find, groupByExtension, type Match } from '../queries/find.js';
import { type Answer, type Context, notesFor, painter } from '../reply/context.js';
import { isoTime, sizeText } from '../reply/format.js';
import { jsonArray, type Layout, pageOfAll, pageOfSource, RAW_PATHS } from '../reply/page.js';
import { type Args, toOptions } from './arguments.js';
import { explainNoMatch } from './find-hints.js';
import { defineTool, FORMAT_ARGS, PAGE_ARGS, PRIVILEGED_ARG, WALK_ARGS, wantsJson } from './tool.js';

const SIZE_COLUMNS = 10;

const args = {
  path: { type: 'string', description: 'Where to start. Default: every allowed directory.' },
  name: { type: 'string', description: 'Case-sensitive glob on the base name, as find -name: *.log. No braces.' },
  glob: { type: 'string', description: 'Glob on the path below the start, with ** and braces: src/**/*.{js,ts}.' },
  ignore_case: { type: 'boolean', description: 'Ignore case in name and glob.' },
  type: {
    type: 'string',
    isCommaList: true,
    description: 'f (file), d (directory), l (symlink), b, c, p, s, or a comma list.',
  },
  size: { type: 'string', description: '+100M over, -10k under, 5c exactly. Rounded up to the unit (c, k, M, G).' },
  mtime: { type: 'string', description: 'Whole days of age: +7 older, -1 within a day, 7 exactly.' },
  changed_since: { type: 'string', description: 'Modified since: 15m, 2h, 3d, today, or an ISO date.' },
  empty: { type: 'boolean', description: 'Only empty files and directories.' },
  broken: { type: 'boolean', description: 'Only dangling symlinks. With empty: either.' },
  max_depth: { type: 'integer', description: '1 is direct children. Default unlimited.' },
  sort: { type: 'string', values: ['path', 'size', 'mtime'], description: 'Default path. Largest or newest first.' },
  limit: { type: 'integer', minimum: 1, description: 'Most rows.' },
  group_by: { type: 'string', values: ['extension'], description: 'Count and bytes for each extension, not rows.' },
  ...WALK_ARGS,
  ...FORMAT_ARGS,
  ...PAGE_ARGS,
  ...PRIVILEGED_ARG,
} as const;

type FindArgs = Args<typeof args>;

export const findTool = defineTool({
  name: 'files/find',
  title: 'Find files',
  description:
    'Finds files and directories by name, type, size or age, as GNU find does; filters are ANDed. With sort and limit it ' +
    'gives the biggest or newest files. For a half-remembered name use locate_file, and for contents search_text. ' +
    'Hidden and ignored files are included, and symlinks are never followed. Replies with one "SIZE PATH" row for each match.',
  args,
  command: {
    name: 'find',
    positional: ['path'],
    listsPaths: true,
    examples: [
      "--name '*.log' --mtime -1",
      '~/Downloads --type f --sort size --limit 10',
      "--glob 'src/**/*.ts' -0 | xargs -0 wc -l",
    ],
  },
  run(given, context) {
    if (given.group_by) return groupsAnswer(given, context);
    const options = toOptions(given);
    const source = {
      fetch: (stretch: Parameters<typeof find>[2]) => find(context.call, options, stretch),
      isInPathOrder: (given.sort ?? 'path') === 'path',
      limit: given.limit,
      explain: async (isEmpty: boolean) => (isEmpty ? explainNoMatch(context.call, options) : []),
    };
    return pageOfSource(context, source, matchLayout(given, context));
  },
});

function matchLayout(given: FindArgs, context: Context): Layout<Match> {
  if (context.terminal?.rawPaths) return RAW_PATHS;
  const showsTime = given.sort === 'mtime' || given.changed_since !== undefined;
  if (wantsJson(given)) {
    return jsonArray(({ key, size, type, modified }) => ({
      path: forJson(key),
      size: size < 0 ? null : size,
      type,
      mtime: showsTime ? isoTime(modified) : undefined,
    }));
  }
  const paint = painter(context);
  return {
    row({ key, size, type, modified }) {
      const shownSize = type === 'd' ? '' : size < 0 ? '?' : sizeText(size, given.human_readable);
      return `${shownSize.padEnd(SIZE_COLUMNS)} ${showsTime ? `${isoTime(modified)} ` : ''}${paint(type, forLine(key))}\n`;
    },
  };
}

async function groupsAnswer(given: FindArgs, context: Context): Promise<Answer> {
  const options = toOptions(given);
  const all = await groupByExtension(context.call, options);
  const groups = all.slice(0, given.limit);
  const isMiss = all.length === 0;
  const layout: Layout<ExtensionGroup> = wantsJson(given)
    ? jsonArray(({ key, count, bytes }) => ({ extension: forJson(key), count, bytes }))
    : {
        open: isMiss || context.resume ? '' : 'count\tbytes\textension\n',
        row: ({ key, count, bytes }) =>
          `${count}\t${sizeText(bytes, given.human_readable)}\t${forLine(key) || '(none)'}\n`,
      };
  const notes = [...notesFor(context, isMiss), ...(isMiss ? await explainNoMatch(context.call, options) : [])];
  const closingNotes = groups.length < all.length ? [`limit shows ${groups.length} of ${all.length} extensions.`] : [];
  return { ...pageOfAll(context, groups, layout, { notes, closingNotes }), isMiss };
}
