import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CheckedPath } from '../access/check.js';
import type { Policy } from '../access/policy.js';
import { hasCode, TreelineError } from '../base/errors.js';
import type { Engine } from './engine.js';
import { type JobInput, type JobName, type JobOutput, runJob } from './jobs.js';
import { Omissions } from './omissions.js';

/** How long a call may hold the main thread before others get a turn. */
const SLICE_MS = 4;
const PROGRESS_MS = 200;

export interface CallOptions {
  policy: Policy;
  signal?: AbortSignal;
  timeoutMs?: number;
  onProgress?: (foldersVisited: number) => void;
}

/** One query on an engine: its policy, its deadline, and what it had to leave out. */
export class Call {
  readonly policy: Policy;
  readonly number: number;
  readonly needsThreads: boolean;
  readonly omissions = new Omissions();
  foldersVisited = 0;
  private stopReason: TreelineError | undefined;
  private readonly waiters = new Set<(reason: Error) => void>();
  private sliceEnd = performance.now() + SLICE_MS;

  private constructor(
    readonly engine: Engine,
    private readonly options: CallOptions,
  ) {
    this.policy = options.policy;
    this.number = engine.beginCall();
    this.needsThreads = engine.needsThreads(options.policy);
  }

  static async run<T>(engine: Engine, options: CallOptions, work: (call: Call) => Promise<T>): Promise<T> {
    const call = new Call(engine, options);
    const { signal, timeoutMs, onProgress } = options;
    const cancel = (): void => call.stop(new TreelineError('CANCELLED', 'The call was cancelled.'));
    const expire = (): void => call.stop(timeoutError(timeoutMs ?? 0));
    const timer = timeoutMs ? setTimeout(expire, timeoutMs) : undefined;
    const ticker = onProgress && setInterval(() => onProgress(call.foldersVisited), PROGRESS_MS);
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    try {
      return await work(call);
    } finally {
      clearTimeout(timer);
      clearInterval(ticker);
      signal?.removeEventListener('abort', cancel);
      engine.endCall();
    }
  }

  /** Set once the deadline has passed. Whatever the query then returns is partial. */
  get timeout(): TreelineError | undefined {
    return this.stopReason?.code === 'TIMEOUT' ? this.stopReason : undefined;
  }

  /** A follow-up with a short deadline and omissions of its own. */
  briefly<T>(timeoutMs: number, work: (call: Call) => Promise<T>): Promise<T> {
    return Call.run(this.engine, { policy: this.policy, signal: this.options.signal, timeoutMs }, work);
  }

  /** Runs `work` until it ends or the deadline passes, so that the caller can return what it has. */
  async untilDeadline(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (!hasCode(error, 'TIMEOUT')) throw error;
    }
  }

  checkPath(path: string, followLast: boolean): Promise<CheckedPath> {
    return this.run('checkPath', { policy: this.policy, path, followLast });
  }

  async run<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobOutput<Name>> {
    if (this.stopReason || this.isSliceOver) await this.giveWay();
    return this.wait(this.start(name, input));
  }

  /** Starts a job that goes on whether or not the call is stopped. */
  async start<Name extends JobName>(name: Name, input: JobInput<Name>): Promise<JobOutput<Name>> {
    return this.needsThreads ? this.engine.pool.runAlone(name, input) : runJob(this.engine.disk, name, input);
  }

  /** Waits for `work`, or throws as soon as the call is stopped. */
  wait<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.stopReason) reject(this.stopReason);
      this.waiters.add(reject);
      work.then(resolve, reject).finally(() => this.waiters.delete(reject));
    });
  }

  get isSliceOver(): boolean {
    return performance.now() > this.sliceEnd;
  }

  /** Lets other calls, timers and threads be heard. Throws if this call has been stopped. */
  async giveWay(): Promise<void> {
    await nextTurn();
    if (this.stopReason) throw this.stopReason;
    this.sliceEnd = performance.now() + SLICE_MS;
  }

  private stop(reason: TreelineError): void {
    this.stopReason ??= reason;
    for (const reject of this.waiters) reject(this.stopReason);
    this.waiters.clear();
  }
}

export function timeoutError(timeoutMs: number): TreelineError {
  const fix = 'Narrow it with a deeper path or exclude; if it keeps happening, a mount may be frozen.';
  return new TreelineError('TIMEOUT', `The call timed out after ${timeoutMs / 1000} s. ${fix}`);
}
