import { forLine, printable } from '../base/escapes.js';
import { LIMITS } from '../base/limits.js';
import { find } from '../queries/find.js';
import type { FindOptions } from '../queries/find-filter.js';
import { shortened } from '../reply/format.js';
import type { Call } from '../walk/call.js';

/** How long a second look for near misses may take. */
const SECOND_LOOK_MS = 500;

/** Likely causes of an empty answer, each with the argument to use instead. */
export async function explainNoMatch(call: Call, options: FindOptions): Promise<string[]> {
  if (call.timeout) return [];
  const hints = hintsFromArguments(options);
  return hints.length > 0 ? hints : nearMiss(call, options);
}

function quoted(text: string): string {
  return `"${printable(shortened(text, 80))}"`;
}

/** Likely causes of a glob that matches nothing. */
export function globHints(glob: string): string[] {
  if (/^(\/|~\/|\.\.\/)/.test(glob)) return ['glob is tested on the path below the start. Put the folder in path.'];
  const items = glob.split(/\s*[,|]\s*/);
  if (items.length === 1 || glob.includes('{')) return [];
  return [`Several patterns go in braces. Use glob: ${quoted(`{${items.join(',')}}`)}.`];
}

function hintsFromArguments({ name = '', glob = '', size = '', mtime = '' }: FindOptions): string[] {
  const hints: string[] = [];
  if (name.includes('/')) hints.push(`name is tested on the base name only. For a path, use glob: ${quoted(name)}.`);
  else if (/\{.*,.*\}/.test(name)) hints.push(`Braces are plain characters in name. Use glob: ${quoted(name)}.`);
  else if (/^\^|\$$|\||\\\./.test(name))
    hints.push('name is a glob, not a regular expression: write "*.ts", or use glob with braces.');
  hints.push(...globHints(glob));
  const [, sign, count, unit] = /^([+-]?)(\d+) ?([kmgt]?)(?:i?b)?$/i.exec(size) ?? [];
  if (sign === '-' && count === '1' && unit) {
    const bytes = 1024 ** ('kmgt'.indexOf(unit.toLowerCase()) + 1);
    hints.push(`Sizes are rounded up to the unit, so ${size} matches only empty files. Use size: "-${bytes}c".`);
  } else if (sign === '') {
    hints.push(`size without a sign is an exact match. For larger files use size: "+${size}".`);
  }
  if (/^\d+$/.test(size.replace(/^[+-]/, '')))
    hints.push(`size without a unit counts 512-byte blocks. For bytes, end it with c.`);
  if (/^-0+$/.test(mtime)) hints.push('Nothing is less than 0 days old. For the last day use mtime: "-1".');
  else if (/^0*[1-9]\d*$/.test(mtime))
    hints.push(`mtime without a sign is an exact age. Use "-${mtime}" for newer, "+${mtime}" for older.`);
  return hints;
}

/** Looks again with the name or glob relaxed, so that a hint is given only when following it finds something. */
async function nearMiss(call: Call, options: FindOptions): Promise<string[]> {
  const firstWith = (change: FindOptions): Promise<string | undefined> =>
    call.briefly(SECOND_LOOK_MS, async (look) => {
      const { rows } = await find(look, { ...options, ...change, sort: undefined }, { rows: 1 });
      return rows[0] && shortened(forLine(rows[0].key), 120);
    });
  const { name, glob, ignoreCase } = options;
  const isPlainName = name !== undefined && !/[*?[\\]/.test(name) && name.length < 256;
  const hasLetters = /\p{L}/u.test((name ?? '') + (glob ?? ''));
  const partial = isPlainName ? await firstWith({ name: `*${name}*`, ignoreCase: true }) : undefined;
  const otherCase = !ignoreCase && hasLetters && (partial || !isPlainName) && (await firstWith({ ignoreCase: true }));
  if (otherCase) return [`Matching is case-sensitive. With ignore_case: true it finds ${otherCase}.`];
  if (glob !== undefined && /^[^*].*\/./.test(glob)) {
    const anywhere = `**/${glob}`;
    const deeper = anywhere.length <= LIMITS.patternLength && (await firstWith({ glob: anywhere }));
    if (deeper) return [`A glob with a slash begins at the start. With glob: ${quoted(anywhere)} it finds ${deeper}.`];
  }
  if (!partial) return [];
  return [
    `name must match the whole base name. With name: ${quoted(`*${name}*`)} and ignore_case: true it finds ${partial}.`,
  ];
}
