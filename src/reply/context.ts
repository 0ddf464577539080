import { paths } from '../access/paths.js';
import { realOf } from '../access/policy.js';
import type { EntryType } from '../base/entries.js';
import type { Call } from '../walk/call.js';
import type { Bookmark, Cursors } from './cursor.js';
import { counted } from './format.js';
import { omissionNotes } from './notes.js';
import { ENVELOPE_BYTES, wireSize } from './size.js';

/** How a command-line run differs from an MCP call. */
export interface Terminal {
  /** Prints part of the answer at once. What is printed here is not returned as well. */
  write(text: string): Promise<void>;
  paint(type: EntryType, text: string): string;
  /** Print paths alone, as raw bytes, each ended by NUL. */
  rawPaths: boolean;
}

/** What a tool answers within. */
export interface Context {
  call: Call;
  /** The most bytes that the reply may take as sent; infinite when there is no ceiling. */
  budget: number;
  /** The server's own limit, which `budget` never exceeds. */
  ceiling: number;
  cursors: Cursors;
  /** Where the previous page ended. */
  resume: Bookmark | undefined;
  /** The host can show an MCP App beside the answer. */
  showsApps: boolean;
  terminal: Terminal | undefined;
}

export interface Answer {
  text: string;
  /** The lines of the second block. */
  notes: string[];
  images?: { data: string; mimeType: string }[];
  /** For an MCP App; the model never sees it. */
  meta?: Record<string, unknown>;
  /** A search that found nothing, or a start that is not there: worth an exit code. */
  isMiss?: boolean;
}

export const PARTIAL_ANSWER_FOLLOWS = ' The next block holds what was found so far, and is not the whole answer.';

export function notesFor({ call, budget }: Context, isEmptyAnswer = false): string[] {
  return omissionNotes(call.omissions, budget, isEmptyAnswer);
}

/** For a tool on one folder: given no path, it takes the first allowed directory and leaves out the others. */
export function otherRootsNotes({ call }: Context, path: string | undefined): string[] {
  const [first, ...rest] = call.policy.roots;
  const others = path === undefined ? rest.filter((root) => !paths.holds(realOf(first), realOf(root))) : [];
  if (others.length === 0) return [];
  const count = counted(others.length, 'other allowed directory', 'other allowed directories');
  return [`Left out ${count}. Give one from list_allowed_directories as path.`];
}

/** The bytes left for the first block. */
export function roomBeside({ call, budget }: Context, notes: readonly string[]): number {
  const timeout = call.timeout ? wireSize(`TIMEOUT: ${call.timeout.message}${PARTIAL_ANSWER_FOLLOWS}`) : 0;
  return budget - ENVELOPE_BYTES - timeout - wireSize(notes.join('\n'));
}

export function painter({ terminal }: Context): Terminal['paint'] {
  return terminal?.paint ?? ((_, text) => text);
}
