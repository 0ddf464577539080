import { type AnyArgs, parseArguments, type Specs } from './arguments.js';
import { directoryTreeTool } from './directory-tree.js';
import { findTool } from './find.js';
import { infoTool } from './info.js';
import { listAllowedTool } from './list-allowed.js';
import { listDirectoryTool } from './list-directory.js';
import { locateTool } from './locate.js';
import { longListTool } from './long-list.js';
import { overviewTool } from './overview.js';
import { readTool } from './read.js';
import { searchTool } from './search.js';
import { PRIVILEGED_ARG, type Tool } from './tool.js';
import { usageTool } from './usage.js';

export const TOOLS: readonly Tool[] = [
  overviewTool,
  findTool,
  listDirectoryTool,
  directoryTreeTool,
  searchTool,
  readTool,
  locateTool,
  longListTool,
  usageTool,
  infoTool,
  listAllowedTool,
];

/** The name for hosts that refuse a slash. */
export function plainName(tool: Tool): string {
  return tool.name.replace('/', '_');
}

export function toolNamed(name: string): Tool | undefined {
  return TOOLS.find((tool) => tool.name === name || plainName(tool) === name);
}

export function argsWithPrivileged(tool: Tool): Specs {
  return { ...tool.args, ...PRIVILEGED_ARG };
}

/** Every tool accepts `privileged`, listed or not, so that asking for it is refused for the right reason. */
export function parseToolArguments(tool: Tool, given: Record<string, unknown>): AnyArgs {
  return parseArguments('privileged' in given ? argsWithPrivileged(tool) : tool.args, given);
}
