import { LIMITS } from '../base/limits.js';
import type { Answer, Context } from '../reply/context.js';
import type { AnyArgs, Args, Specs } from './arguments.js';

export interface Tool<A = AnyArgs> {
  /** With its slash, where it has one. */
  name: string;
  title: string;
  /** What it does, which sibling to use when, the rules that would surprise, the shape of the reply. */
  description: string;
  args: Specs;
  command?: Command;
  /** The size of a reply when the call names none, if that is not the ceiling. */
  defaultBytes?: number;
  /** The MCP App that can show its result. */
  app?: string;
  run(args: A, context: Context): Promise<Answer>;
}

export interface Command {
  name: string;
  /** The arguments that are given by position, in order. */
  positional: string[];
  examples: string[];
  /** Whether it can print bare paths for `xargs -0`. */
  listsPaths?: true;
}

export function defineTool<const S extends Specs>(tool: Tool<Args<S>> & { args: S }): Tool {
  return tool as unknown as Tool;
}

export const WALK_ARGS = {
  exclude: { type: 'list', description: 'Patterns to leave out, in gitignore syntax.' },
  gitignore: { type: 'boolean', description: 'Skip .git and ignored files. Default false.' },
} as const;

export const IGNORING_WALK_ARGS = {
  ...WALK_ARGS,
  gitignore: { type: 'boolean', description: 'Skip .git and ignored files. Default true.' },
} as const;

export const SIZE_ARG = {
  max_bytes: {
    type: 'integer',
    description: `Largest reply, in bytes (${LIMITS.minReplyBytes} or more).`,
    mcpOnly: true,
  },
} as const;

export const PAGE_ARGS = {
  ...SIZE_ARG,
  cursor: { type: 'string', description: 'From the previous page.', mcpOnly: true },
} as const;

export const FORMAT_ARGS = {
  output_format: {
    type: 'string',
    values: ['text', 'json', 'yaml', 'table', 'wide'],
    description: 'Default text. All the others give JSON.',
    mcpOnly: true,
  },
  human_readable: { type: 'boolean', description: 'Sizes as 1.5 KiB, in text.' },
} as const;

export const PRIVILEGED_ARG = {
  privileged: { type: 'boolean', description: 'Run as root. Needs a grant for this tool and path.', mcpOnly: true },
} as const;

export function wantsJson(args: { output_format?: string }): boolean {
  return (args.output_format ?? 'text') !== 'text';
}
