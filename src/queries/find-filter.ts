import { toBytes } from '../base/bytes.js';
import { checkLength, LIMITS } from '../base/limits.js';
import type { Stat } from '../disk/stats.js';
import { compileMtime, parseMoment } from '../filters/age.js';
import { compileGlob } from '../filters/glob.js';
import { compileName, type NameMatcher } from '../filters/name.js';
import type { Patterns } from '../filters/patterns.js';
import { compileSize } from '../filters/size.js';
import { parseTypes } from '../filters/type.js';
import type { WalkOptions } from '../walk/walk.js';

export interface FindOptions extends WalkOptions {
  /** Where to start. By default, every allowed directory. */
  path?: string;
  /** A glob on the base name, as `find -name`. */
  name?: string;
  /** `f`, `d`, `l`, `b`, `c`, `p` or `s`, or a comma list. */
  type?: string;
  /** Whole days of age: `+7`, `-1`, `7`. */
  mtime?: string;
  /** `+100M`, `-10k`, `5c`. */
  size?: string;
  /** 1 is direct children; 0 is unlimited. */
  maxDepth?: number;
  ignoreCase?: boolean;
  /** A glob on the path below the start, with `**` and braces. */
  glob?: string;
  /** `15m`, `2h`, `3d` or an ISO date. */
  changedSince?: string;
  /** Only empty files and directories. */
  empty?: boolean;
  /** Only dangling symlinks. Nothing is both empty and broken, so together they mean either. */
  broken?: boolean;
  sort?: 'path' | 'size' | 'mtime';
}

/** The options, compiled once. What is absent lets everything through. */
export interface FindFilter {
  name?: NameMatcher;
  glob?: Patterns;
  types?: string;
  status?: (status: Stat) => boolean;
  maxDepth: number;
  empty: boolean;
  broken: boolean;
}

export function compileFilter(options: FindOptions): FindFilter {
  const { name, glob, type, ignoreCase, empty = false, broken = false } = options;
  checkLength('name', name ?? '', LIMITS.patternLength);
  const types = Array.from(type === undefined ? 'fdlbcps' : parseTypes(type))
    .filter((letter) => (!empty && !broken) || (empty && 'fd'.includes(letter)) || (broken && letter === 'l'))
    .join('');
  return {
    name: name === undefined ? undefined : compileName(toBytes(name), { ignoreCase }),
    glob: glob === undefined ? undefined : compileGlob(glob, ignoreCase),
    types: type === undefined && !empty && !broken ? undefined : types,
    status: compileStatusTests(options),
    maxDepth: options.maxDepth || Number.POSITIVE_INFINITY,
    empty,
    broken,
  };
}

function compileStatusTests({ size, mtime, changedSince, empty }: FindOptions): FindFilter['status'] {
  const now = Date.now();
  const hasSize = size === undefined ? undefined : compileSize(size);
  const hasAge = mtime === undefined ? undefined : compileMtime(mtime, now);
  const since = changedSince === undefined ? undefined : parseMoment(changedSince, now);
  if (!hasSize && !hasAge && since === undefined && !empty) return undefined;
  return (status) =>
    (!hasSize || hasSize(status.size)) &&
    (!hasAge || hasAge(status.modified)) &&
    (since === undefined || status.modified >= since) &&
    (!empty || status.size === 0 || status.type !== 'f');
}
