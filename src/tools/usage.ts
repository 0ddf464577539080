import { forJson, forLine } from '../base/escapes.js';
import { type Usage, type UsageRow, usage } from '../queries/usage.js';
import type { Slice, Stretch } from '../queries/window.js';
import { otherRootsNotes, painter } from '../reply/context.js';
import { sizeText } from '../reply/format.js';
import { type Layout, pageOfSource } from '../reply/page.js';
import { windowForApp, withTreemap } from '../treemap/app.js';
import { APP_URI } from '../treemap/data.js';
import { toOptions } from './arguments.js';
import { defineTool, FORMAT_ARGS, PAGE_ARGS, WALK_ARGS, wantsJson } from './tool.js';

export const usageTool = defineTool({
  name: 'disks/usage',
  title: 'Disk usage',
  description:
    'Shows which folders take the space, as du does. For the biggest single files use files_find with sort: "size". ' +
    'Sizes are allocated blocks, and a hard-linked file counts once. Replies with "BYTES<tab>PATH" rows, largest first; ' +
    'the first is the total.',
  args: {
    path: { type: 'string', description: 'Default: the first allowed directory.' },
    max_depth: { type: 'integer', description: 'Levels that get rows. Default 1; 0 is the total alone.' },
    all: { type: 'boolean', description: 'Rows for files too.' },
    apparent_size: { type: 'boolean', description: 'File lengths, not allocated blocks.' },
    one_file_system: { type: 'boolean', description: 'Skip other file systems.' },
    threshold: { type: 'string', description: 'Only rows of at least this size: 100M. Negative: at most.' },
    ...WALK_ARGS,
    ...FORMAT_ARGS,
    ...PAGE_ARGS,
  },
  command: {
    name: 'usage',
    positional: ['path'],
    examples: ['--human-readable', '~ --max-depth 3 --threshold 1G', '--html usage.html'],
  },
  app: APP_URI,
  async run(args, context) {
    const { call, resume, budget, terminal } = context;
    const stretch: Stretch = terminal ? {} : { after: resume, bytes: budget, countsAll: true };
    const largest = context.showsApps ? windowForApp() : undefined;
    const result = await usage(call, toOptions(args), stretch, largest);
    const paint = painter(context);
    const text: Layout<UsageRow> = {
      row: ({ key, size, isFolder }) =>
        `${sizeText(size, args.human_readable)}\t${paint(isFolder ? 'd' : 'f', forLine(key))}\n`,
    };
    const fetch = async (): Promise<Slice<UsageRow>> => result;
    const layout = wantsJson(args) ? jsonLayout(result) : text;
    const explain = async (): Promise<string[]> => otherRootsNotes(context, args.path);
    const answer = await pageOfSource(context, { fetch, explain, isInPathOrder: false }, layout);
    return largest ? withTreemap(answer, context, largest, args.apparent_size) : answer;
  },
});

function jsonLayout({ path, totalSize }: Usage): Layout<UsageRow> {
  return {
    open: `{"path":${JSON.stringify(forJson(path))},"total_size":${totalSize},"directory_sizes":{`,
    separator: ',',
    close: '}}',
    row: ({ key, size }) => `${JSON.stringify(forJson(key))}:${size}`,
  };
}
