import { makePolicy } from '../access/policy.js';
import { invalid } from '../base/errors.js';
import { DEFAULT_CACHE_BYTES, Engine } from '../walk/engine.js';
import { Session } from './session.js';
import { Treeline } from './treeline.js';
import type { TreelineOptions } from './types.js';
import { inLibraryWords } from './wording.js';

export type { EntryType } from '../base/entries.js';
export { type ErrorCode, TreelineError } from '../base/errors.js';
export type { FindOptions } from '../queries/find-filter.js';
export type { ListOptions } from '../queries/list.js';
export type { LocateOptions } from '../queries/locate.js';
export type { LongListOptions } from '../queries/long-list.js';
export type { OverviewOptions } from '../queries/overview/survey.js';
export type { LineRange } from '../queries/read.js';
export type { SearchOptions } from '../queries/search/search.js';
export type { TreeOptions } from '../queries/tree.js';
export type { UsageOptions } from '../queries/usage.js';
export type * from './types.js';
export type { Treeline };

/** An explorer that sees only the directories in `allow`. Keep it between calls: it remembers folder listings. */
export function createTreeline(options: TreelineOptions): Treeline {
  if (!isTextList(options?.allow) || options.allow.length === 0) {
    throw invalid("allow must list at least one directory, as in createTreeline({ allow: ['.'] }).");
  }
  const { allow, deny = [], allowSecrets, cacheBytes = DEFAULT_CACHE_BYTES, ...rest } = options;
  // A misspelt deny must not pass in silence.
  const [unknown] = Object.keys(rest);
  if (unknown) throw invalid(`Unknown option: ${unknown}. Valid options: allow, deny, allowSecrets, cacheBytes.`);
  if (!isTextList(deny)) throw invalid("deny must be a list of globs, such as ['*.sqlite'].");
  if (!(cacheBytes >= 0)) throw invalid('cacheBytes must be a number, 0 or more.');
  const policy = makePolicy({ allow, deny, allowSecrets: allowSecrets === true });
  const warn = (message: string): void => process.emitWarning(message, 'TreelineWarning');
  return new Treeline(
    new Session(new Engine({ cacheBytes, survivesHangs: true, warn }), policy, { reword: inLibraryWords }),
  );
}

function isTextList(value: unknown): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === 'string' && item !== '');
}
