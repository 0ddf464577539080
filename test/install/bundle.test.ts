import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { getMcpConfigForManifest } from '@anthropic-ai/mcpb';
import { beforeAll, expect, test } from 'vitest';
import { run } from '../support/cli.js';
import { makeTree } from '../support/files.js';
import { startAsHost } from '../support/hosts.js';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const scratch = makeTree({ 'one/a.txt': 'needle\n', 'two words/b.txt': 'needle\n', 'other/c.txt': 'needle\n' });
const unpacked = `${scratch}/unpacked`;
const node = (...args) => run(process.execPath, args, { cwd: checkout });
const mcpb = (...args) => node('node_modules/@anthropic-ai/mcpb/dist/cli/cli.js', ...args);

beforeAll(async () => {
  expect(await node('scripts/bundle.mjs', `${scratch}/t.mcpb`)).toMatchObject({ status: 0 });
  expect(await mcpb('unpack', `${scratch}/t.mcpb`, unpacked)).toMatchObject({ status: 0 });
});

test('the manifest is valid', async () => {
  expect(await mcpb('validate', `${unpacked}/manifest.json`)).toMatchObject({ status: 0 });
});

test('the unpacked server answers for the folders that were picked', async () => {
  const manifest = JSON.parse(readFileSync(`${unpacked}/manifest.json`, 'utf8'));
  expect(manifest.user_config.folders).toMatchObject({ type: 'directory', multiple: true, required: true });
  const folders = [`${scratch}/one`, `${scratch}/two words`];
  const host = { extensionPath: unpacked, systemDirs: {}, pathSeparator: '/' };
  const { args } = await getMcpConfigForManifest({ manifest, userConfig: { folders }, ...host });
  const { call, client } = await startAsHost({ command: process.execPath, args });
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(manifest.tools.map(({ name }) => name));
  const { text } = await call('search_text', { pattern: 'needle', output: 'files' });
  expect(text).toBe(`${folders[0]}/a.txt\n${folders[1]}/b.txt\n`);
});

test('its native code loads', async () => {
  expect(await node(`${unpacked}/dist/treeline.cjs`, 'list', `${scratch}/one`)).toMatchObject({
    stdout: '[FILE] a.txt\n',
    stderr: '',
  });
});

test('it carries the licences of the code in it', () => {
  const notices = readFileSync(`${unpacked}/dist/THIRD-PARTY-NOTICES.txt`, 'utf8');
  expect(notices).toContain(readFileSync(`${checkout}/node_modules/commander/LICENSE`, 'utf8').trim());
  expect(notices).toMatch(/^zod \d/m);
});
