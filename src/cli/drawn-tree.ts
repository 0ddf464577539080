import { forLine } from '../base/escapes.js';
import { type TreeNode, tree } from '../queries/tree.js';
import { type Answer, type Context, notesFor, painter } from '../reply/context.js';
import { type AnyArgs, toOptions } from '../tools/arguments.js';

/** `treeline tree` on a terminal. */
export async function drawTree(args: AnyArgs, context: Context): Promise<Answer> {
  const root = await tree(context.call, toOptions(args));
  const paint = painter(context);
  const label = ({ name, children, omitted }: TreeNode): string =>
    paint(children ? 'd' : 'f', forLine(name)) + (omitted > 0 ? ` (${omitted} not shown)` : '');
  const lines = [label(root)];
  const draw = ({ children = [] }: TreeNode, margin: string): void => {
    for (const [at, child] of children.entries()) {
      const isLast = at === children.length - 1;
      lines.push(`${margin}${isLast ? '└── ' : '├── '}${label(child)}`);
      draw(child, margin + (isLast ? '    ' : '│   '));
    }
  };
  draw(root, '');
  return { text: lines.join('\n'), notes: notesFor(context) };
}
