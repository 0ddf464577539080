import { type Command, Option } from 'commander';
import { TreelineError } from '../base/errors.js';
import type { AnyArgs, Spec } from '../tools/arguments.js';
import { camelCase, parseArguments } from '../tools/arguments.js';
import type { Tool } from '../tools/tool.js';
import { type RunFlags, runTool } from './run-tool.js';
import { allowSecretsOption, collect, denyOption, numberFrom } from './values.js';
import { flagFor, inCommandWords } from './wording.js';

/** Makes a subcommand from a tool's definition. */
export function addToolCommand(program: Command, tool: Tool): void {
  if (!tool.command) return;
  const { name, positional, examples, listsPaths } = tool.command;
  const command = program.command(name).summary(tool.title.toLowerCase());
  command.description(tool.description.slice(0, tool.description.indexOf('. ') + 1));
  for (const argument of positional) {
    const { type, required, description } = tool.args[argument];
    const isFolder = argument === 'path';
    const usage = type === 'list' ? `<${argument}...>` : required && !isFolder ? `<${argument}>` : `[${argument}]`;
    command.argument(usage, isFolder ? 'Default: the current folder.' : type === 'list' ? 'One or more.' : description);
  }
  const isOption = ([argument, { mcpOnly }]: [string, Spec]): boolean =>
    !mcpOnly && argument !== 'path' && !positional.includes(argument);
  const options = Object.entries(tool.args).filter(isOption);
  for (const [argument, spec] of options) for (const option of optionsFor(argument, spec)) command.addOption(option);
  command.option('--json', 'Print JSON.');
  if (listsPaths)
    command.addOption(
      new Option('-0, --null', 'Print bare paths, each ended by NUL, for xargs -0.').conflicts(['json', 'groupBy']),
    );
  command
    .addOption(denyOption())
    .option('--timeout <seconds>', 'Give up after this long.', numberFrom(0, 86_400))
    .addHelpText(
      'after',
      `\nExamples:\n${examples.map((example) => `  treeline ${name} ${example}`.trimEnd()).join('\n')}`,
    );
  if (name === 'read' || name === 'search' || name === 'info') command.addOption(allowSecretsOption());

  command.action(async () => {
    const flags = command.opts<RunFlags & AnyArgs>();
    const given = [
      ...positional.map((argument, at) => [
        argument,
        command.processedArgs[at] ?? (argument === 'path' ? '.' : undefined),
      ]),
      ...options.map(([argument]) => [argument, flags[camelCase(argument)]]),
    ];
    try {
      await runTool(tool, parseArguments(tool.args, Object.fromEntries(given)), flags);
    } catch (error) {
      throw error instanceof TreelineError ? new TreelineError(error.code, inCommandWords(error.message, tool)) : error;
    }
  });
}

function optionsFor(argument: string, { type, description, values }: Spec): Option[] {
  const flag = flagFor(argument);
  const short = argument === 'ignore_case' ? '-i, ' : '';
  if (type === 'list') return [new Option(`${flag} <pattern>`, `${description} Repeatable.`).argParser(collect)];
  if (type !== 'boolean')
    return [new Option(`${flag} <${values?.join('|') ?? (type === 'integer' ? 'number' : 'text')}>`, description)];
  const isOnByDefault = description.includes('Default true');
  const negation = new Option(`--no-${flag.slice(2)}`, 'Turn that off.').hideHelp(!isOnByDefault);
  return [new Option(short + flag, description), negation];
}
