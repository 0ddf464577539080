import type { Policy } from '../access/policy.js';
import { Session } from '../library/session.js';
import { Treeline } from '../library/treeline.js';
import type { Reported, Stream } from '../library/types.js';
import { type AnyArgs, toOptions } from '../tools/arguments.js';
import type { Tool } from '../tools/tool.js';
import { timeoutError } from '../walk/call.js';
import type { Engine } from '../walk/engine.js';
import { ExitCode } from './exit.js';
import type { Console } from './terminal.js';

interface Surroundings {
  engine: Engine;
  policy: Policy;
  terminal: Console;
  timeoutMs: number;
}

type Result = Reported & { entries?: unknown[]; files?: unknown };
type Method = (options: object) => Promise<Result> | Stream<unknown>;

/** `--json` for a tool that has no JSON form of its own: what the library method of the same name returns. */
export async function printData(
  tool: Tool,
  args: AnyArgs,
  { engine, policy, terminal, timeoutMs }: Surroundings,
): Promise<number> {
  const treeline = new Treeline(new Session(engine, policy, { onProgress: terminal.progress }));
  const name = tool.command?.name as keyof Treeline;
  const deadline = new AbortController();
  if (timeoutMs > 0) setTimeout(() => deadline.abort(timeoutError(timeoutMs)), timeoutMs).unref();
  const { paths = [args.path], ...rest } = args as AnyArgs & { paths?: string[] };
  const results: Result[] = [];
  // One line of JSON for each path, of which only `read` can have several.
  for (const path of paths) {
    const started = (treeline[name] as Method).call(treeline, { ...toOptions(rest), path, signal: deadline.signal });
    const result = await collected(started, path).finally(() => terminal.clearProgress());
    results.push(result);
    await terminal.write(`${JSON.stringify(result)}\n`);
  }
  if (results.some(({ omissions }) => omissions.some(({ kind }) => kind === 'unreadable'))) return ExitCode.incomplete;
  const matches = name === 'search' ? results[0].files : name === 'locate' ? results[0].entries : undefined;
  return Array.isArray(matches) && matches.length === 0 ? ExitCode.noMatch : ExitCode.ok;
}

async function collected(started: ReturnType<Method>, path: unknown): Promise<Result & { path?: unknown }> {
  return 'toArray' in started ? { path, entries: await started.toArray(), omissions: started.omissions } : started;
}
