import { writeFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { type Command, Option } from 'commander';
import { errnoOf, invalid, TreelineError } from '../base/errors.js';
import { printable } from '../base/escapes.js';
import { type UsageOptions, usage } from '../queries/usage.js';
import { type Answer, type Context, notesFor } from '../reply/context.js';
import { toOptions } from '../tools/arguments.js';
import type { Tool } from '../tools/tool.js';
import { toTreemap } from '../treemap/gather.js';
import { pageWith } from '../treemap/page.js';
import { addToolCommand } from './tool-command.js';

/** Keeps the page under about 10 MB, however large the tree. */
const MOST_ITEMS = 250_000;
const ROW_OPTIONS = ['json', 'maxDepth', 'all', 'threshold'];

/** The generated `usage` command, with `--html`. */
export function addUsageCommand(program: Command, tool: Tool): void {
  const run: Tool['run'] = (args, context) => {
    const { html } = command.opts<{ html?: string }>();
    return html === undefined ? tool.run(args, context) : writeTreemap(html, toOptions(args), context);
  };
  addToolCommand(program, { ...tool, run });
  const command = program.commands.at(-1) as Command;
  command.addOption(new Option('--html <file>', 'write a treemap, as one self-contained page').conflicts(ROW_OPTIONS));
}

async function writeTreemap(file: string, options: UsageOptions, context: Context): Promise<Answer> {
  if (file === '') throw invalid('--html needs the name of a file to write.');
  const { call } = context;
  const largest = await usage(call, { ...options, all: true, maxDepth: Infinity }, { rows: MOST_ITEMS });
  const page = await pageWith(toTreemap(call, largest, options.apparentSize));
  await writeFile(file, page).catch((error: NodeJS.ErrnoException) => {
    throw writeFailure(file, error);
  });
  return { text: '', notes: notesFor(context) };
}

function writeFailure(file: string, error: NodeJS.ErrnoException): TreelineError {
  const errno = errnoOf(error);
  const reason = getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? errno;
  const isDenied = errno === 'EACCES' || errno === 'EPERM';
  const code = isDenied ? 'PERMISSION_DENIED' : errno === 'ENOENT' ? 'NOT_FOUND' : 'IO_ERROR';
  return new TreelineError(code, `Cannot write ${printable(file)}: ${reason}. Give --html another file.`);
}
