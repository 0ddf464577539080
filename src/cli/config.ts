import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import { toAbsolute } from '../access/policy.js';
import { toText } from '../base/bytes.js';
import { invalid } from '../base/errors.js';
import { printable } from '../base/escapes.js';
import { builtFile } from '../base/installation.js';
import { denyOption } from './values.js';

/** About 10,000 tokens, which hosts pass on to the model whole. */
const HOST_REPLY_BYTES = '40000';

interface Launch {
  command: string;
  args: string[];
}

interface Host {
  setUp(launch: Launch): string;
  where: string;
}

const asJson = (value: object): string => JSON.stringify(value, null, 2);
const asMcpServers = (launch: Launch): string => asJson({ mcpServers: { treeline: launch } });

const HOSTS: Record<string, Host> = {
  'claude-desktop': {
    setUp: asMcpServers,
    where: 'Merge this into claude_desktop_config.json (Settings > Developer > Edit Config), and restart the app.',
  },
  'claude-code': {
    setUp: ({ command, args }) =>
      `claude mcp add --scope user treeline -- ${[command, ...args].map(shellWord).join(' ')}`,
    where: 'Run this command. Without --scope user, it applies to the current project alone.',
  },
  cursor: {
    setUp: asMcpServers,
    where: 'Merge this into ~/.cursor/mcp.json, or into .cursor/mcp.json for one project.',
  },
  vscode: {
    setUp: (launch) => asJson({ servers: { treeline: { type: 'stdio', ...launch } } }),
    where: "Merge this into .vscode/mcp.json in your workspace, or into your user profile's mcp.json.",
  },
  codex: {
    setUp: ({ command, args }) =>
      `[mcp_servers.treeline]\ncommand = ${tomlString(command)}\nargs = [${args.map(tomlString).join(', ')}]`,
    where: 'Add this to ~/.codex/config.toml.',
  },
  gemini: {
    setUp: asMcpServers,
    where: 'Merge this into ~/.gemini/settings.json, or into .gemini/settings.json for one project.',
  },
};

const EXAMPLES = `
Examples:
  treeline config claude-code ~/code
  treeline config cursor ~/code ~/notes --deny '*.sqlite'
  treeline config codex . >> ~/.codex/config.toml`;

export function addConfigCommand(program: Command): void {
  program
    .command('config')
    .summary('print the set-up for an MCP host')
    .description('Prints the set-up that makes an MCP host start this copy of Treeline. It changes no file.')
    .addArgument(new Argument('<host>', 'the program that runs the agent').choices(Object.keys(HOSTS)))
    .argument('<dir...>', 'the folders that the agent may look in')
    .addOption(denyOption())
    .addHelpText('after', EXAMPLES)
    .action(printSetUp);
}

function printSetUp(host: string, directories: string[], { deny = [] }: { deny?: string[] }): void {
  if (directories.includes('')) throw invalid('A folder is an empty string. Is a variable unset?');
  const folders = directories.map((directory) => toText(toAbsolute(directory)));
  const flags = ['--max-reply', HOST_REPLY_BYTES, ...deny.flatMap((glob) => ['--deny', glob])];
  // A host starts servers in a folder and with a PATH of its own, so every path is absolute.
  const launch = { command: process.execPath, args: [resolve(builtFile('treeline.cjs')), ...folders, ...flags] };
  console.log(HOSTS[host].setUp(launch));
  console.error(HOSTS[host].where);
  for (const folder of folders) if (!existsSync(folder)) console.error(`warning: ${printable(folder)} does not exist.`);
}

function shellWord(word: string): string {
  if (/^[\w/.:@+-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** TOML's escapes are JSON's, but it also forbids a bare DEL. */
function tomlString(text: string): string {
  return JSON.stringify(text).replaceAll('\x7f', '\\u007f');
}
