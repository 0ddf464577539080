import type { Tool as ListedTool } from '@modelcontextprotocol/server';
import { inputSchema } from '../tools/arguments.js';
import { argsWithPrivileged, plainName, TOOLS } from '../tools/registry.js';

export const INSTRUCTIONS =
  'Read-only tools for exploring files. In an unknown folder, start with directory_overview. Then use files_find for ' +
  'names, sizes and ages, locate_file for a half-remembered name, search_text for contents, and read_file to read. ' +
  'The first text block is the answer. A second block appears only when something was left out, and says what to call next.';

const ANNOTATIONS = { readOnlyHint: true, idempotentHint: true, destructiveHint: false, openWorldHint: false };

export function listTools(options: { slashNames: boolean; hasGrants: boolean }): ListedTool[] {
  return TOOLS.map((tool) => ({
    name: options.slashNames ? tool.name : plainName(tool),
    title: tool.title,
    description: options.slashNames ? withSlashNames(tool.description) : tool.description,
    inputSchema: inputSchema(options.hasGrants ? argsWithPrivileged(tool) : tool.args) as ListedTool['inputSchema'],
    annotations: ANNOTATIONS,
    ...(tool.app && { _meta: { ui: { resourceUri: tool.app } } }),
  }));
}

export function withSlashNames(text: string): string {
  return TOOLS.reduce((done, tool) => done.replaceAll(plainName(tool), tool.name), text);
}
