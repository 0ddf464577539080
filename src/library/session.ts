import { type Policy, pinRoots } from '../access/policy.js';
import { invalid } from '../base/errors.js';
import { camelCase, parseArguments } from '../tools/arguments.js';
import type { Tool } from '../tools/tool.js';
import { Call } from '../walk/call.js';
import type { Engine } from '../walk/engine.js';
import { toOmissions } from './data.js';
import type { Abortable, Omission, Reported, Stream } from './types.js';

/** Runs one step of a stream as a call. */
export type Step = <T>(work: (call: Call) => Promise<T>) => Promise<T>;

/** Runs the library's calls on an engine in this process. */
export class Session {
  private isClosed = false;

  constructor(
    private readonly engine: Engine,
    private readonly policy: Policy,
  ) {}

  /** Checks `options` as the tool would its arguments. */
  check<Options extends Abortable>(tool: Tool, { signal: _signal, ...given }: Options): Options {
    const specs = Object.entries(tool.args).filter(([, spec]) => !spec.mcpOnly);
    return parseArguments(
      Object.fromEntries(specs.map(([name, spec]) => [camelCase(name), spec])),
      given,
    ) as unknown as Options;
  }

  async run<T extends object>({ signal }: Abortable, work: (call: Call) => Promise<T>): Promise<T & Reported> {
    if (this.isClosed) throw invalid('This Treeline has been closed. Create another.');
    signal?.throwIfAborted();
    await pinRoots(this.policy.roots, (path) => this.engine.realPath(path));
    try {
      return await Call.run(this.engine, { policy: this.policy, signal }, async (call) => ({
        ...(await work(call)),
        omissions: toOmissions(call.omissions),
      }));
    } catch (error) {
      // As fetch and node:fs do, an aborted call rejects with the signal's reason.
      signal?.throwIfAborted();
      throw error;
    }
  }

  /** Each step is a call of its own, so a stream that is left unfinished holds nothing. */
  stream<Item>(options: Abortable, produce: (step: Step) => AsyncIterable<Item[]>): Stream<Item> {
    const seen = new Map<string, Omission>();
    const step: Step = async (work) => {
      const { value, omissions } = await this.run(options, async (call) => ({ value: await work(call) }));
      for (const omission of omissions) seen.set(`${omission.kind} ${omission.path}`, omission);
      return value;
    };
    return {
      get omissions() {
        return [...seen.values()];
      },
      async *[Symbol.asyncIterator]() {
        for await (const items of produce(step)) {
          for (const item of items) {
            options.signal?.throwIfAborted();
            yield item;
          }
        }
      },
      async toArray() {
        const groups: Item[][] = [];
        for await (const items of produce(step)) groups.push(items);
        return ([] as Item[]).concat(...groups);
      },
    };
  }

  close(): void {
    if (!this.isClosed) this.engine.close();
    this.isClosed = true;
  }
}
