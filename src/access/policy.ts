import { homedir } from 'node:os';
import { type Bytes, toBytes } from '../base/bytes.js';
import { compileAnywhere } from '../filters/glob.js';
import { paths } from './paths.js';
import { expandShorthand } from './spellings.js';

export interface Root {
  given: Bytes;
  /** Fixed the first time the folder is seen, so that swapping it for a link later leads nowhere. */
  real?: Bytes;
}

/** What one call may see. Plain data, so that it crosses to engine processes and threads. */
export interface Policy {
  roots: Root[];
  deny: string[];
  allowSecrets: boolean;
  /** Files of our own that count as secret, such as the tokens. */
  secretFiles: Bytes[];
  /** What `~` means. */
  home: Bytes;
  /** Where relative paths start, in turn. By default, at each root. */
  bases?: Bytes[];
  /** Where a call without a path starts. By default, at the roots. */
  defaultPath?: string;
  refuseSymlinks?: boolean;
}

export interface PolicyOptions {
  allow: readonly string[];
  deny?: readonly string[];
  allowSecrets?: boolean;
  secretFiles?: readonly string[];
}

export function makePolicy(options: PolicyOptions): Policy {
  const policy = {
    roots: toRoots(options.allow),
    deny: (options.deny ?? []).map((glob) => glob.replace(/^~(?=\/)/, () => homedir().replaceAll('\\', '/'))),
    allowSecrets: options.allowSecrets ?? false,
    secretFiles: (options.secretFiles ?? []).map(toAbsolute),
    home: homeDirectory(),
  };
  // A bad pattern should stop the start, not fail every call.
  compileAnywhere(policy.deny);
  return policy;
}

export function toRoots(folders: readonly string[]): Root[] {
  return [...new Set(folders.map(toAbsolute))].map((given) => ({ given }));
}

export function toAbsolute(path: string): Bytes {
  const expanded = expandShorthand(toBytes(path), homeDirectory());
  return paths.resolve(paths.isAbsolute(expanded) ? '/' : toBytes(process.cwd()), expanded);
}

export function homeDirectory(): Bytes {
  return paths.resolve('/', toBytes(homedir()));
}

export function realOf(root: Root): Bytes {
  return root.real ?? root.given;
}

export function spellingsOf(roots: readonly Root[]): Bytes[] {
  return [...new Set(roots.flatMap((root) => [root.given, realOf(root)]))];
}

/** The roots that no other root holds: walking these visits everything once. */
export function outermost(roots: readonly Root[]): Root[] {
  return roots.filter((root, index) =>
    roots.every((other, otherIndex) => {
      const isSame = realOf(other) === realOf(root);
      return isSame ? otherIndex >= index : !paths.holds(realOf(other), realOf(root));
    }),
  );
}

/** Fixes the real path of each root that lacks one and can be found now. */
export async function pinRoots(roots: Root[], realPath: (path: Bytes) => Promise<Bytes | undefined>): Promise<void> {
  const pin = async (root: Root): Promise<void> => {
    const real = await realPath(root.given);
    root.real ??= real;
  };
  await Promise.all(roots.filter((root) => root.real === undefined).map(pin));
}
