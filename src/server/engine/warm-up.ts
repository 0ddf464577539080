import { makePolicy, pinRoots, realOf } from '../../access/policy.js';
import type { Bytes } from '../../base/bytes.js';
import { builtFile } from '../../base/installation.js';
import type { AnyArgs } from '../../tools/arguments.js';
import { directoryTreeTool } from '../../tools/directory-tree.js';
import { findTool } from '../../tools/find.js';
import { contextFor } from '../../tools/run.js';
import type { Tool } from '../../tools/tool.js';
import { usageTool } from '../../tools/usage.js';
import { Call } from '../../walk/call.js';
import { DEFAULT_CACHE_BYTES, Engine } from '../../walk/engine.js';
import { Outcome } from '../../walk/jobs.js';

const ROUNDS = 400;
const CALLS: [Tool, AnyArgs][] = [
  [findTool, { name: '*s*x.d.ts' }],
  [usageTool, {}],
  [findTool, { name: 'find*' }],
  [directoryTreeTool, {}],
  [findTool, { name: '*.json' }],
];

/**
 * Searches this package's own files until V8 has compiled the walk, or until `isNeeded`.
 * An agent's first call comes well after the handshake, and then runs compiled code.
 */
export async function warmUp(engine: Engine, isNeeded: () => boolean): Promise<void> {
  const path = builtFile('types');
  const policy = makePolicy({ allow: [path] });
  await pinRoots(policy.roots, (given) => engine.realPath(given));
  const folder = realOf(policy.roots[0]);
  for (let round = 0; round < ROUNDS && !isNeeded(); round++) {
    // A new cache each time, since a first call finds nothing in its own.
    const options = { cacheBytes: DEFAULT_CACHE_BYTES, workers: 1, survivesHangs: false };
    const scratch = new Engine({ ...options, disk: engine.disk, warn: (message) => engine.warn(message) });
    const [tool, given] = CALLS[round % CALLS.length];
    const args = { ...given, path };
    const walk = Call.run(scratch, { policy }, async (call) => {
      await tool.run(args, contextFor(call, tool, args, { ceiling: 1_000_000 }));
      await call.giveWay();
    });
    await Promise.all([walk.finally(() => scratch.close()), warmThread(engine, folder)]);
  }
}

async function warmThread({ pool }: Engine, folder: Bytes): Promise<void> {
  const thread = pool.spareThread();
  if (!thread) return;
  const paths = Array.from({ length: 16 }, () => folder);
  const { outcomes, texts } = await pool.runOn(thread, 'readFolders', { paths, known: paths.map(() => '') });
  if (outcomes[0] === Outcome.failed) return;
  await pool.runOn(thread, 'statEntries', { folders: paths.slice(12), entries: paths.slice(12).map(() => texts[0]) });
}
