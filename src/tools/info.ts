import { forLine, printable } from '../base/escapes.js';
import { TYPE_NAMES } from '../filters/type.js';
import { modeString } from '../queries/details.js';
import { info } from '../queries/info.js';
import { notesFor } from '../reply/context.js';
import { isoTime } from '../reply/format.js';
import { defineTool } from './tool.js';

export const infoTool = defineTool({
  name: 'get_file_info',
  title: 'File details',
  description:
    'Describes one path: type, size, times, mode, owner, link target and media type. For a whole directory use files_list, ' +
    'and for its total size disks_usage. A symlink is described, not followed. Replies with "key: value" lines.',
  args: { path: { type: 'string', required: true, description: 'The file, directory or link.' } },
  command: { name: 'info', positional: ['path'], examples: ['package.json'] },
  async run({ path }, context) {
    const found = await info(context.call, path);
    const fields = {
      path: forLine(found.name),
      type: TYPE_NAMES[found.type],
      size: found.size,
      modified: isoTime(found.modified),
      accessed: isoTime(found.accessed),
      changed: isoTime(found.changed),
      created: found.created && isoTime(found.created),
      mode: `${found.mode.toString(8).padStart(4, '0')} (${modeString(found)})`,
      owner: printable(found.owner),
      group: printable(found.group),
      links: found.links,
      target: found.target && forLine(found.target),
      media_type: found.mediaType,
    };
    const lines = Object.entries(fields).flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${value}`));
    return { text: lines.join('\n'), notes: notesFor(context) };
  },
});
