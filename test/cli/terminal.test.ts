import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { describe, expect, onTestFinished, test } from 'vitest';
import { onTerminal, start, treeline } from '../support/cli.js';
import { makeTree } from '../support/files.js';
import { BIN, IS_LINUX } from '../support/server.js';

const BLUE = '\x1b[1;34m';
const PATIENT = { timeout: 30_000 };

describe.skipIf(!IS_LINUX)('on a terminal', () => {
  const cwd = makeTree({ 'src/lib/b.ts': '', 'src/a.ts': '', 'evil\x1b[2J': '' });
  const shown = async (line, env = {}) => {
    const { stdout, status } = await onTerminal(line, { cwd, env }).ended;
    // A loaded machine can be slow enough for progress to show.
    return { text: stdout.replace(/\r\x1b\[K(\d+ folders? visited…)?/g, '').replaceAll('\r\n', '\n'), status };
  };

  test('the tree is drawn, and a name cannot send an escape sequence', async () => {
    const lines = ['.', '├── src', '│   ├── lib', '│   │   └── b.ts', '│   └── a.ts', '└── evil\\x1b[2J', ''];
    expect(await shown('treeline tree', { NO_COLOR: '1' })).toEqual({ text: lines.join('\n'), status: 0 });
  });

  test('folders are coloured, unless the output is JSON or the terminal is dumb', async () => {
    expect((await shown('treeline list')).text).toContain(`[DIR] ${BLUE}src\x1b[0m`);
    expect((await shown('treeline list', { TERM: 'dumb' })).text).toContain('[DIR] src\n');
    expect(JSON.parse((await shown('treeline tree src/lib --json')).text)).toEqual([{ name: 'b.ts', type: 'file' }]);
  });

  test('a pipe gets colour only with FORCE_COLOR', async () => {
    expect((await shown('treeline list | cat')).text).not.toContain(BLUE);
    expect((await treeline(['list'], { cwd, env: { FORCE_COLOR: '1' } })).stdout).toContain(BLUE);
  });

  test('run bare, it prints help', async () => {
    expect(await shown('treeline')).toEqual({ text: expect.stringMatching(/^Usage: treeline/), status: 0 });
  });

  test('a word that is no command and no folder is refused', async () => {
    expect(await shown('treeline grep x')).toEqual({ text: expect.stringContaining('treeline --help'), status: 2 });
  });
});

describe.skipIf(!IS_LINUX)('during long work', () => {
  // Unicode word boundaries in text that is not ASCII put ripgrep on its slowest engine: minutes for this file.
  const cwd = makeTree({ 'slow.txt': `${'éa bé '.repeat(500)}\n`.repeat(4000) });

  function slowSearch() {
    const mark = `${randomInt(2 ** 40)}`;
    const pgrep = () => spawnSync('pgrep', ['-f', `/rg .*${mark}`], { encoding: 'utf8' }).stdout;
    const ripgreps = () => pgrep().split('\n').filter(Boolean).map(Number);
    onTestFinished(() => {
      for (const pid of ripgreps()) process.kill(pid, 'SIGKILL');
    });
    return { pattern: String.raw`\b(\w+\s?){40}\b[^\w\s${mark}]`, ripgreps };
  }

  test.each(['', '--json'])('search %s shows progress, and Ctrl-C ends it and ripgrep quietly', async (flag) => {
    const { pattern, ripgreps } = slowSearch();
    const { child, ended, soFar } = onTerminal(`treeline search '${pattern}' ${flag} >/dev/null`, { cwd });
    await expect.poll(ripgreps, PATIENT).not.toEqual([]);
    await expect.poll(soFar, PATIENT).toContain('1 folder visited…');
    child.stdin.write('\x03');
    const { status, stdout } = await ended;
    expect(status).toBe(130);
    expect(stdout).not.toMatch(/error|treeline:/i);
    await expect.poll(ripgreps, PATIENT).toEqual([]);
  });

  test.each(['SIGINT', 'SIGTERM'])('%s sent to the command alone ends ripgrep too', async (signal) => {
    const { pattern, ripgreps } = slowSearch();
    const { child, ended } = start(process.execPath, [BIN, 'search', pattern], { cwd });
    await expect.poll(ripgreps, PATIENT).not.toEqual([]);
    child.kill(signal);
    expect(await ended).toMatchObject({ signal, stdout: '', stderr: '' });
    await expect.poll(ripgreps, PATIENT).toEqual([]);
  });

  test.each([[[]], [['--json']]])(
    '--timeout ends it with an error, and no progress reaches a pipe %j',
    async (flags) => {
      const { pattern, ripgreps } = slowSearch();
      const { status, stderr } = await treeline(['search', pattern, '--timeout', '0.8', ...flags], { cwd });
      expect(status).toBe(2);
      expect(stderr).toMatch(/^treeline: TIMEOUT: .*\n$/);
      await expect.poll(ripgreps, PATIENT).toEqual([]);
    },
  );
});
