import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Makes a signal that ends this process end its children too, even when it is not sent to the whole group.
 * It listens only while one runs, because a listener cannot interrupt a blocked read or write.
 */
export function endChildrenOnSignal(): void {
  const children = new Set<ChildProcess>();
  const stopListening = (): void => {
    for (const signal of SIGNALS) process.off(signal, end);
  };
  const end = (signal: NodeJS.Signals): void => {
    for (const child of children) child.kill('SIGKILL');
    stopListening();
    process.kill(process.pid, signal);
  };
  subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process;
    if (children.size === 0) for (const signal of SIGNALS) process.on(signal, end);
    children.add(child);
    child.once('close', (_code, signal) => {
      // Ctrl-C reaches the whole group, and the child's end can be heard before the signal itself.
      if (signal === 'SIGINT') end(signal);
      children.delete(child);
      if (children.size === 0) stopListening();
    });
  });
}
