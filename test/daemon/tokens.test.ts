import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { addToken, ME, makeTokens, startDaemon, treeline } from '../support/daemon.js';
import { makeTree } from '../support/files.js';
import { BIN } from '../support/server.js';

// Files of this format are in use, so neither the fixture nor its token may change.
const VERSION_1 = readFileSync(new URL('tokens-v1.json', import.meta.url), 'utf8');
const VERSION_1_TOKEN = 'tl_fixture000000000000000000000000000000000001';

const sha256 = (token) => createHash('sha256').update(token).digest('hex');
const statusWith = async (daemon, token) =>
  (await daemon.send({ token, body: { jsonrpc: '2.0', id: 1, method: 'ping' } })).status;

function fileHolding(content) {
  const file = `${makeTree()}/tokens.json`;
  writeFileSync(file, content, { mode: 0o600 });
  return file;
}

describe.skipIf(process.platform === 'win32')('tokens', () => {
  it('stores only a hash, in a file of mode 0600, and lists no secret', () => {
    const file = `${makeTree()}/new/tokens.json`;
    const token = addToken(file, ME);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const record = { user: ME, sha256: sha256(token), created: expect.any(String) };
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ version: 1, tokens: [record] });
    const listed = treeline('token', 'list', '--tokens', file).stdout;
    expect(listed.split('\t')).toEqual([ME, sha256(token).slice(0, 8), expect.stringMatching(/^\d{4}-.*Z\n$/)]);
  });

  it('loses no token, and shows no half-written file, when several are added at once', async () => {
    const { file } = makeTokens(ME);
    const args = [BIN, 'token', 'add', ME, '--tokens', file];
    const seen = new Set();
    const reader = setInterval(() => seen.add(readFileSync(file, 'utf8')), 1);
    const added = await Promise.all(Array.from({ length: 6 }, () => promisify(execFile)(process.execPath, args)));
    clearInterval(reader);
    for (const content of seen) expect(JSON.parse(content).version).toBe(1);
    for (const { stdout } of added) expect(readFileSync(file, 'utf8')).toContain(sha256(stdout.trim()));
    expect(readdirSync(dirname(file))).toEqual(['tokens.json']);
  });

  it('opens a file of format version 1', async () => {
    const file = fileHolding(VERSION_1.replace('"root"', JSON.stringify(ME)));
    expect(await statusWith(await startDaemon([makeTree(), '--tokens', file]), VERSION_1_TOKEN)).toBe(200);
  });

  it.each([
    ['a later version', '{"version":2}', /later Treeline/],
    ['broken JSON', '{"version":', /not valid JSON/],
    ['a record without a user', VERSION_1.replace('"root"', '""'), /not a tokens file/],
  ])('leaves a file with %s as it is', (_name, content, message) => {
    const file = fileHolding(content);
    expect(treeline('token', 'add', ME, '--tokens', file)).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
    expect(readFileSync(file, 'utf8')).toBe(content);
    expect(readdirSync(dirname(file))).toEqual(['tokens.json']);
  });

  it('does not start with a file that others can write', () => {
    const { file } = makeTokens(ME);
    chmodSync(file, 0o666);
    expect(treeline('serve', '--http', '0', makeTree(), '--tokens', file).stderr).toContain('writable by no one else');
  });

  it('refuses a missing, wrong or removed token, and keeps the others through an invalid file', async () => {
    const { file, of } = makeTokens(ME);
    const daemon = await startDaemon([makeTree(), '--tokens', file]);
    const second = addToken(file, ME);
    const statuses = (...tokens) => Promise.all(tokens.map((token) => statusWith(daemon, token)));
    expect(await statuses(of[ME], second, undefined, `${second}x`, sha256(second))).toEqual([200, 200, 401, 401, 401]);
    expect((await daemon.send({ body: {} })).headers['www-authenticate']).toMatch(/^Bearer/);

    expect(treeline('token', 'remove', ME, sha256(second).slice(0, 8), '--tokens', file).status).toBe(0);
    expect(await statuses(of[ME], second)).toEqual([200, 401]);

    const valid = readFileSync(file);
    writeFileSync(file, '{');
    await daemon.reload('tokens not reloaded');
    expect(await statuses(of[ME], second)).toEqual([200, 401]);

    writeFileSync(file, valid);
    await daemon.reload('tokens reloaded');
    expect(treeline('token', 'remove', ME, '--tokens', file).status).toBe(0);
    expect(await statuses(of[ME])).toEqual([401]);
    expect(treeline('token', 'remove', ME, '--tokens', file).status).toBe(2);
  });

  it('never serves its tokens file or audit log, even when they are named through a symlink', async () => {
    const root = makeTree();
    const token = addToken(`${root}/real.json`, ME);
    const links = makeTree();
    symlinkSync(root, `${links}/to`);
    const daemon = await startDaemon([root, '--tokens', `${links}/to/real.json`, '--audit-log', `${links}/to/audit`]);
    const { call } = await daemon.connect(token);
    for (const path of ['real.json', 'audit']) expect((await call('read_file', { path })).code).toBe('SECRET_FILE');
  });
});
