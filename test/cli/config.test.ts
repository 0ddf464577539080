import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { shell, treeline } from '../support/cli.js';
import { makeTree } from '../support/files.js';
import { startAsHost } from '../support/hosts.js';

const AWKWARD = process.platform === 'win32' ? "it's é" : `it's "é" $HOME; \x7f`;
const cwd = makeTree({ [`${AWKWARD}/a.txt`]: '', 'find/b.txt': '', 'find/c.sqlite': '' });

const inMcpServers = (text) => JSON.parse(text).mcpServers.treeline;

function inVsCode(text) {
  const { type, ...launch } = JSON.parse(text).servers.treeline;
  expect(type).toBe('stdio');
  return launch;
}

async function inShell(text) {
  const words = (await shell(`claude() { printf '%s\\0' "$@"; }; ${text}`)).stdout.split('\0').slice(0, -1);
  expect(words.slice(0, 6)).toEqual(['mcp', 'add', '--scope', 'user', 'treeline', '--']);
  return { command: words[6], args: words.slice(7) };
}

test.each([
  ['claude-desktop', inMcpServers, 'claude_desktop_config.json'],
  ['claude-code', inShell, 'Run this command'],
  ['cursor', inMcpServers, '.cursor/mcp.json'],
  ['vscode', inVsCode, '.vscode/mcp.json'],
  ['codex', (text) => parseToml(text).mcp_servers.treeline, '.codex/config.toml'],
  ['gemini', inMcpServers, '.gemini/settings.json'],
])('the set-up for %s starts a server on the folders given', async (host, read, where) => {
  const { stdout, stderr, status } = await treeline(['config', host, 'find', AWKWARD, '--deny', '*.sqlite'], { cwd });
  expect(status).toBe(0);
  expect(stderr).toContain(where);
  const launch = await read(stdout);
  expect(launch.args.join(' ')).toContain('--max-reply 40000');
  const { call } = await startAsHost(launch);
  const { text } = await call('files_find', { type: 'f', output_format: 'json' });
  expect(JSON.parse(text).map(({ path }) => path)).toEqual([`${cwd}/find/b.txt`, `${cwd}/${AWKWARD}/a.txt`]);
});

test('a missing folder is a warning', async () => {
  const { status, stderr } = await treeline(['config', 'cursor', 'later'], { cwd });
  expect(status).toBe(0);
  expect(stderr).toContain(`${cwd}/later does not exist`);
});

test.each([
  [['emacs', '.'], 'claude-desktop'],
  [['cursor'], 'missing required argument'],
  [['cursor', ''], 'empty string'],
])('config %j is refused', async (args, message) => {
  expect(await treeline(['config', ...args])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
