import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from 'vitest';
import { eventually, procFile, threadFields } from './process-table.js';

/**
 * `source` mounted at `point` through FUSE. It lives in a mount namespace of its own, so that only commands
 * run through `launcher` can get stuck in it.
 */
export async function mountFreezable(source, point) {
  const bindfs = spawn('unshare', ['--mount', 'bindfs', '-f', source, point], { stdio: 'inherit' });
  const exited = once(bindfs, 'exit');
  await eventually(() => expect(procFile(bindfs.pid, 'mounts')).toContain(` ${point} `));
  const thaw = () => bindfs.kill('SIGCONT');
  return {
    launcher: ['nsenter', '--mount', '--target', String(bindfs.pid)],
    thaw,
    async freeze() {
      bindfs.kill('SIGSTOP');
      await eventually(() => expect(new Set(threadFields(bindfs.pid, 'State'))).toEqual(new Set(['T (stopped)'])));
    },
    /** bindfs unmounts as it ends. */
    async unmount() {
      thaw();
      bindfs.kill('SIGTERM');
      await exited;
    },
  };
}
