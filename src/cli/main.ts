/**
 * The `treeline` command. Imports point down this list:
 *
 *   cli       commands, generated from the tool definitions
 *   server    MCP on stdio and HTTP; tokens, grants, audit; engine processes
 *   library   the typed API
 *   tools     one file for each tool: description, arguments, how its result reads
 *   treemap   the usage page
 *   reply     ceiling, pages, notes
 *   queries   typed data in and out
 *   walk      the one traversal, its threads, the listing cache
 *   access    allowed directories, deny rules, secrets
 *   filters   names, sizes, ages, ignore rules
 *   disk      the only system calls on explored paths
 *   base      names as bytes, errors, limits
 */
import { Command, CommanderError } from 'commander';
import { toSentError } from '../base/errors.js';
import { VERSION } from '../base/installation.js';
import { TOOLS } from '../tools/registry.js';
import { addAdminCommands } from './admin.js';
import { ExitCode } from './exit.js';
import { addUsageCommand } from './html.js';
import { finishProgram } from './program.js';
import { addServeCommand } from './serve.js';
import { addToolCommand } from './tool-command.js';

const EXAMPLES = `
Examples:
  treeline ~/code                 serve ~/code to an MCP client, on stdio
  treeline overview ~/code        see where things are
  treeline find --name '*.log'    search below the current folder
  treeline config cursor ~/code   print the set-up for a host
  treeline help find              the options of one command`;

function makeProgram(): Command {
  const program = new Command('treeline')
    .description('Explore a filesystem, read-only: as an MCP server for AI agents, or from the terminal.')
    .usage('DIR... | COMMAND [options]')
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText('after', EXAMPLES);
  addServeCommand(program);
  for (const tool of TOOLS) (tool.command?.name === 'usage' ? addUsageCommand : addToolCommand)(program, tool);
  addAdminCommands(program);
  finishProgram(program);
  return program;
}

async function main(): Promise<void> {
  const program = makeProgram();
  const args = process.argv.slice(2);
  const isByHand = args.length === 0 && process.stdin.isTTY;
  await program.parseAsync(isByHand ? ['--help'] : args, { from: 'user' });
}

main().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? ExitCode.ok : ExitCode.error;
    return;
  }
  const { code, message } = toSentError(error);
  process.stderr.write(`treeline: ${code}: ${message}\n`, () => process.exit(ExitCode.error));
});
