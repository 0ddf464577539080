import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { run } from '../support/cli.js';
import { makeTree } from '../support/files.js';
import { startAsHost } from '../support/hosts.js';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const data = makeTree({ 'notes/a.txt': 'hay\nneedle\n' });
const source = makeTree();

async function node(cwd, ...args) {
  const { status, stdout, stderr } = await run(process.execPath, args, { cwd });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

const npm = (cwd, ...args) => node(cwd, process.env.npm_execpath, ...args);
const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8' });

// A repository of the working tree, so that uncommitted changes are checked and dist/ is left alone.
beforeAll(() => {
  const files = git(checkout, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files) if (file && existsSync(checkout + file)) cpSync(checkout + file, `${source}/${file}`);
  git(source, 'init', '--quiet');
  git(source, 'add', '--all');
  git(source, '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '--quiet', '-m', 'Snapshot');
});

async function tarball() {
  const folder = makeTree();
  symlinkSync(`${checkout}node_modules`, `${source}/node_modules`, 'junction');
  await npm(source, 'pack', '--pack-destination', folder).finally(() => rmSync(`${source}/node_modules`));
  return `${folder}/${readdirSync(folder)[0]}`;
}

describe.each([
  ['a tarball', tarball],
  ['a git URL', async () => `git+${pathToFileURL(source)}`],
])('installed from %s', (_, specifier) => {
  const project = makeTree({ 'package.json': '{ "private": true }' });
  const treeline = (...args) => npm(project, 'exec', '--no', '--', 'treeline', ...args);
  beforeAll(async () => {
    await npm(project, 'install', await specifier(), '@types/node@20');
  });

  test('the command lists and searches', async () => {
    expect(await treeline('list', data)).toBe('[DIR] notes\n[FILE] notes/a.txt\n');
    expect(await treeline('search', 'needle', data)).toBe(`${data}/notes/a.txt\n2:needle\n`);
  });

  test('the server starts from the set-up that config prints', async () => {
    const launch = JSON.parse(await treeline('config', 'cursor', data)).mcpServers.treeline;
    expect(launch.args[0].replaceAll('\\', '/')).toContain(`${project}/node_modules/`);
    const { call } = await startAsHost(launch);
    expect((await call('search_text', { pattern: 'needle' })).text).toBe(`${data}/notes/a.txt\n2:needle\n`);
  });

  test('a typed program compiles against the library, runs, and exits', async () => {
    cpSync(`${checkout}test/install/consumer.mts`, `${project}/consumer.mts`);
    const flags = ['--strict', '--module', 'nodenext', '--target', 'es2022', '--types', 'node'];
    await node(project, `${checkout}node_modules/typescript/bin/tsc`, ...flags, 'consumer.mts');
    expect(JSON.parse(await node(project, 'consumer.mjs', data))).toEqual({ size: 11, line: 2, code: 'INVALID_ARGS' });
  });

  test('the licences come with it', () => {
    expect(readdirSync(`${project}/node_modules/treeline-mcp`)).toContain('LICENSE');
    expect(readdirSync(`${project}/node_modules/treeline-mcp/dist`)).toContain('THIRD-PARTY-NOTICES.txt');
  });
});
