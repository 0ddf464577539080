import { type Bytes, toText } from '../base/bytes.js';
import { compileAnywhere } from '../filters/glob.js';
import { Patterns } from '../filters/patterns.js';
import { type Policy, realOf } from './policy.js';

let lastCompiled = { key: '', patterns: Patterns.none };

/** The deny rules at the top of the file system. One written through a root's link also covers its real path. */
export function denyRules(policy: Policy): Patterns {
  if (policy.deny.length === 0) return Patterns.none;
  const globs = policy.deny.flatMap((glob) => [
    glob,
    ...policy.roots
      .filter((root) => root.given !== realOf(root) && glob.startsWith(`${toText(root.given)}/`))
      .map((root) => escapeGlob(toText(realOf(root))) + glob.slice(toText(root.given).length)),
  ]);
  const key = globs.join('\0');
  const ignoreCase = process.platform === 'win32' || process.platform === 'darwin';
  if (lastCompiled.key !== key) lastCompiled = { key, patterns: compileAnywhere(globs, ignoreCase) };
  return lastCompiled.patterns;
}

export function escapeGlob(text: string): string {
  return text.replace(/[\\*?[\]{},]/g, '\\$&');
}

/** The rules as they stand inside `path`, or undefined if they match it or a folder above it. */
export function rulesInside(rules: Patterns, path: Bytes): Patterns | undefined {
  let inside = rules;
  for (const part of path.split('/')) {
    if (inside.isEmpty) break;
    if (part === '') continue;
    if (inside.matches(part, true)) return undefined;
    inside = inside.descend(part);
  }
  return inside;
}
