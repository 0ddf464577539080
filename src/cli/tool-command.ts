import { type Command, Option } from 'commander';
import { TreelineError } from '../base/errors.js';
import type { AnyArgs, Spec } from '../tools/arguments.js';
import { camelCase, parseArguments } from '../tools/arguments.js';
import type { Tool } from '../tools/tool.js';
import { exactPaths } from './raw-names.js';
import { type RunFlags, runTool } from './run-tool.js';
import { asHelp, optionsFor } from './tool-options.js';
import { allowSecretsOption, denyOption, numberFrom } from './values.js';
import { inCommandWords } from './wording.js';

/** Makes a subcommand from a tool's definition. */
export function addToolCommand(program: Command, tool: Tool): void {
  if (!tool.command) return;
  const { name, positional, examples, listsPaths } = tool.command;
  const command = program.command(name).summary(asHelp(tool.title));
  command.description(tool.description.slice(0, tool.description.indexOf('. ') + 1));
  for (const argument of positional) {
    const { type, required, description } = tool.args[argument];
    const isFolder = argument === 'path';
    const usage = type === 'list' ? `<${argument}...>` : required && !isFolder ? `<${argument}>` : `[${argument}]`;
    command.argument(
      usage,
      isFolder ? 'default: the current folder' : type === 'list' ? 'one or more files' : asHelp(description),
    );
  }
  const isOption = ([argument, { mcpOnly }]: [string, Spec]): boolean =>
    !mcpOnly && argument !== 'path' && !positional.includes(argument);
  const options = Object.entries(tool.args).filter(isOption);
  for (const [argument, spec] of options) for (const option of optionsFor(argument, spec)) command.addOption(option);
  command.addOption(new Option('--json', 'print JSON').conflicts('maxBytes'));
  if (listsPaths)
    command.addOption(
      new Option('-0, --null', 'print bare paths, each ended by NUL, for xargs -0').conflicts(['json', 'groupBy']),
    );
  command
    .addOption(denyOption())
    .option('--timeout <seconds>', 'give up after this long', numberFrom(0, 86_400))
    .addHelpText(
      'after',
      `\nExamples:\n${examples.map((example) => `  treeline ${name} ${example}`.trimEnd()).join('\n')}`,
    );
  if (name === 'read' || name === 'search' || name === 'info') command.addOption(allowSecretsOption());

  command.action(async () => {
    const flags = command.opts<RunFlags & AnyArgs>();
    const given = [
      ...positional.map((argument, at) => [argument, positionalValue(argument, command.processedArgs[at])]),
      ...options.map(([argument]) => [argument, flags[camelCase(argument)]]),
    ];
    try {
      await runTool(tool, parseArguments(tool.args, Object.fromEntries(given)), flags);
    } catch (error) {
      throw error instanceof TreelineError ? new TreelineError(error.code, inCommandWords(error.message, tool)) : error;
    }
  });
}

/** A folder that is not given is the current one. */
function positionalValue(argument: string, value: string | string[] | undefined): string | string[] | undefined {
  if (Array.isArray(value)) return exactPaths(value);
  return argument === 'path' ? exactPaths([value ?? '.'])[0] : value;
}
