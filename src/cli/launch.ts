/**
 * The installed `treeline` file. It runs a bundle with the V8 code cache that the build saved, which
 * spares parsing and compiling it. V8 ignores a cache that another version made.
 */
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { builtFile } from '../base/installation.js';

// A command that is missing here still works, from the larger bundle.
const QUERIES = ['find', 'list', 'tree', 'overview', 'ls', 'usage', 'locate', 'search', 'read', 'info'];

export function loadBundle(name: 'cli' | 'query'): { script: Script; run(): void } {
  const filename = builtFile(`${name}.cjs`);
  const cache = builtFile(`${name}.cache`);
  const script = new Script(readFileSync(filename, 'utf8'), {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  return { script, run: () => script.runInThisContext()(require, __dirname) };
}

if (require.main === module) loadBundle(QUERIES.includes(process.argv[2]) ? 'query' : 'cli').run();
