// The entry point of an engine process: it runs one account's calls, and ends when the server does.
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { homeDirectory } from '../../access/policy.js';
import type { Bytes } from '../../base/bytes.js';
import { messageOf, toSentError } from '../../base/errors.js';
import { holdRipgrepOpen } from '../../queries/search/ripgrep.js';
import { errorResult, outcomeOf, type ToolResult, toResult } from '../../reply/result.js';
import { toolNamed } from '../../tools/registry.js';
import { contextFor } from '../../tools/run.js';
import type { Tool } from '../../tools/tool.js';
import { Call } from '../../walk/call.js';
import { Engine } from '../../walk/engine.js';
import { become } from './become.js';
import type { CallRequest, EngineSetup, FromEngine, ToEngine } from './messages.js';
import { warmUp } from './warm-up.js';

/** How long calls wait for an allowed directory that does not answer, before going on without its real path. */
const REAL_PATH_MS = 1000;

const setup: EngineSetup = JSON.parse(process.argv[2]);
let hasBeenCalled = false;
const cancellers = new Map<number, AbortController>();
const lookups = new Map<Bytes, Promise<Bytes | undefined>>();

function send(message: FromEngine): void {
  process.send?.(message, (error: Error | null) => error && end());
}

/** A signal, because a thread stuck in a mount would block an exit. The group includes ripgrep. */
function end(): void {
  process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL');
}

async function answer(engine: Engine, id: number, request: CallRequest): Promise<ToolResult> {
  hasBeenCalled = true;
  const { args, timeoutMs } = request;
  const tool = toolNamed(request.tool) as Tool;
  const policy = setup.account ? { ...request.policy, home: homeDirectory() } : request.policy;
  const canceller = new AbortController();
  const onProgress = request.wantsProgress ? (folders: number) => send({ kind: 'progress', id, folders }) : undefined;
  cancellers.set(id, canceller);
  try {
    return await Call.run(engine, { policy, signal: canceller.signal, timeoutMs, onProgress }, async (call) => {
      const context = contextFor(call, tool, args, request);
      return toResult(context, await tool.run(args, context));
    });
  } catch (error) {
    const sent = toSentError(error);
    if (sent.code === 'ENGINE_FAILED') engine.warn((error as Error).stack ?? sent.message);
    return errorResult(sent);
  } finally {
    cancellers.delete(id);
  }
}

/** One lookup for each path at a time, so that a frozen one holds one thread and delays calls once. */
function realPath(engine: Engine, path: Bytes): Promise<Bytes | undefined> {
  const known = lookups.get(path);
  if (known) return known;
  const lookup = engine
    .realPath(path)
    .catch((error: unknown) => void engine.warn(`An allowed directory could not be resolved: ${messageOf(error)}`))
    .finally(() => lookups.delete(path));
  const bounded = Promise.race([lookup, sleep(REAL_PATH_MS, undefined)]);
  lookups.set(path, bounded);
  return bounded;
}

async function serve(engine: Engine, message: ToEngine): Promise<void> {
  const { id } = message;
  if (message.kind === 'cancel') return cancellers.get(id)?.abort();
  const reply = await (message.kind === 'call' ? answer(engine, id, message) : realPath(engine, message.path));
  send({ kind: 'reply', id, reply, isStuck: typeof reply === 'object' && isStuck(engine, reply) });
}

/** While a call still waits for it, a slow thread may be a slow disk. But a busy engine is never idle. */
function isStuck(engine: Engine, result: ToolResult): boolean {
  const hasGivenUp = ['TIMEOUT', 'ENGINE_FAILED'].includes(outcomeOf(result));
  return engine.pool.isStuck && (hasGivenUp || (engine.isIdle && lookups.size === 0));
}

async function main(): Promise<void> {
  // The roomy heap that the server asked for is for this thread. Others keep nothing, and would only hoard garbage.
  setFlagsFromString('--min-semi-space-size=0 --initial-old-space-size=0');
  const warn = (message: string): void => send({ kind: 'warning', message });
  const engine = new Engine({ ...setup, survivesHangs: true, warn });
  if (setup.account) {
    // The account may be unable to read this package, so everything is loaded first.
    const ripgrep = holdRipgrepOpen().catch((error: unknown) => warn(`ripgrep is missing: ${messageOf(error)}`));
    await Promise.all([engine.pool.start(engine.pool.size), ripgrep]);
    become(setup.account);
  } else void engine.pool.start(engine.pool.size - 1);
  process.on('message', (message: ToEngine) => void serve(engine, message));
  send({ kind: 'ready' });
  if (!setup.account)
    warmUp(engine, () => hasBeenCalled).catch((error: unknown) => warn(`Warm-up failed: ${messageOf(error)}`));
}

process.on('disconnect', end);
// With a listener, this signal no longer opens a debugger.
process.on('SIGUSR1', () => undefined);
if (!process.connected) end();
main().catch((error: unknown) => send({ kind: 'refused', error: toSentError(error) }));
