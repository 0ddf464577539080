/**
 * The installed `treeline` file. It runs the bundle with the V8 code cache that the build saved, which
 * spares parsing and compiling it. V8 ignores a cache that another version made.
 */
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { builtFile } from '../base/installation.js';

export function loadBundle(): { script: Script; run(): void } {
  const filename = builtFile('cli.cjs');
  const cache = builtFile('cli.cache');
  const script = new Script(readFileSync(filename, 'utf8'), {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  return { script, run: () => script.runInThisContext()(require, __dirname) };
}

if (require.main === module) loadBundle().run();
