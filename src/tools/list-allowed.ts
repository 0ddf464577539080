import { forLine } from '../base/escapes.js';
import { pageOfAll } from '../reply/page.js';
import { defineTool } from './tool.js';

export const listAllowedTool = defineTool({
  name: 'list_allowed_directories',
  title: 'List allowed directories',
  description:
    'Names the directories that the other tools can see. To look inside one, use directory_overview. Everything outside ' +
    'them is refused. Replies with "Allowed directories:" and then one on each line.',
  args: {},
  async run(_args, context) {
    const { roots } = context.call.policy;
    const missing = roots.filter((root) => root.real === undefined).map((root) => forLine(root.given));
    const notes = missing.length > 0 ? [`Not found at present: ${missing.join(', ')}`] : [];
    const rows = roots.map((root) => ({ rank: 0, key: root.given }));
    return pageOfAll(context, rows, { open: 'Allowed directories:', row: ({ key }) => `\n${forLine(key)}` }, { notes });
  },
});
