import { Outliner } from '../queries/overview/outline.js';
import { survey } from '../queries/overview/survey.js';
import { notesFor, painter, roomBeside } from '../reply/context.js';
import { outlineText } from '../reply/outline-text.js';
import { wireSize } from '../reply/size.js';
import { defineTool, IGNORING_WALK_ARGS, SIZE_ARG } from './tool.js';

const DEFAULT_BYTES = 8000;
const SHORTEST_LINE_BYTES = 16;
const MOST_LINES = 20_000;

export const overviewTool = defineTool({
  name: 'directory_overview',
  title: 'Overview of a directory',
  description:
    'Maps a tree of any size in 8 KB: the first call to make in an unknown folder. To go deeper, call it on a subfolder; ' +
    'for every name use list_directory. Ignored folders are named but not counted. Replies with an indented outline: each ' +
    'folder with its file count, bytes, main types and [landmarks]; "·" lines are its own files, with # for digits.',
  args: {
    path: { type: 'string', description: 'Default: the first allowed directory.' },
    ...IGNORING_WALK_ARGS,
    max_bytes: { ...SIZE_ARG.max_bytes, mcpOnly: undefined, description: `Size of the map. Default ${DEFAULT_BYTES}.` },
  },
  defaultBytes: DEFAULT_BYTES,
  command: { name: 'overview', positional: ['path'], examples: ['', '/usr --max-bytes 3000'] },
  async run(args, context) {
    const root = await survey(context.call, args);
    const notes = notesFor(context, root.files === 0);
    const budget = context.terminal ? args.max_bytes || DEFAULT_BYTES : context.budget;
    const room = roomBeside({ ...context, budget }, notes);
    const outliner = new Outliner(root, Math.min(room / SHORTEST_LINE_BYTES, MOST_LINES));
    const fits = (lines: number): boolean => wireSize(outlineText(outliner.outline(lines), (text) => text)) <= room;
    let most = 0;
    for (let tooMany = outliner.size + 1; most + 1 < tooMany; ) {
      const middle = (most + tooMany) >>> 1;
      if (fits(middle)) most = middle;
      else tooMany = middle;
    }
    const paint = painter(context);
    return { text: outlineText(outliner.outline(most), (text) => paint('d', text)), notes };
  },
});
