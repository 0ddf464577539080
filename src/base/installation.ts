// Both are filled in by scripts/build.mjs.
declare const BUILT_VERSION: string;
declare const BUILT_DIRECTORY: string;

export const VERSION: string = BUILT_VERSION;

/** A file that ships beside the running bundle. */
export function builtFile(name: string): string {
  return `${BUILT_DIRECTORY}/${name}`;
}
