import { createHash, randomBytes } from 'node:crypto';
import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { reasonFor } from '../../base/errno.js';
import { errnoOf, misconfigured } from '../../base/errors.js';
import { isAccountName } from './account.js';
import { readTrustedFile } from './trusted-file.js';

const FORMAT_VERSION = 1;
const LOCK_WAIT_MS = 5000;

export interface TokenRecord {
  user: string;
  /** Of the whole token. Tokens are 256 random bits, so a fast hash is enough. */
  sha256: string;
  created: string;
}

export function hashOf(token: string): string {
  return createHash('sha256').update(token).digest('hex');
}

/** What `token list` shows and `token remove` takes. */
export function idOf(record: TokenRecord): string {
  return record.sha256.slice(0, 8);
}

export function readTokens(file: string): TokenRecord[] {
  const text = readTrustedFile(file, process.geteuid?.());
  if (text === undefined) return [];
  const { version, tokens } = parseJson(file, text) ?? {};
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw misconfigured(`${file} has format version ${version}, from a later Treeline. Upgrade this one.`);
  }
  if (version === FORMAT_VERSION && Array.isArray(tokens) && tokens.every(isRecord)) return tokens;
  throw misconfigured(`${file} is not a tokens file. Restore it, or remove it and run treeline token add.`);
}

/** Returns the new token, which is stored nowhere. */
export async function addToken(file: string, user: string): Promise<string> {
  const token = `tl_${randomBytes(32).toString('base64url')}`;
  await rewrite(file, (records) => [...records, { user, sha256: hashOf(token), created: new Date().toISOString() }]);
  return token;
}

/** Removes all of a user's tokens, or the one with this id. Returns how many went. */
export async function removeTokens(file: string, user: string, id?: string): Promise<number> {
  let count = 0;
  await rewrite(file, (records) => {
    const kept = records.filter((record) => record.user !== user || (id !== undefined && idOf(record) !== id));
    count = records.length - kept.length;
    if (count === 0) throw misconfigured(`${user} has no such token in ${file}. See treeline token list.`);
    return kept;
  });
  return count;
}

/** The new content goes into a lock file that then replaces the old: atomic, and one writer at a time. */
async function rewrite(file: string, change: (records: TokenRecord[]) => TokenRecord[]): Promise<void> {
  const lock = `${file}.lock`;
  const descriptor = await takeLock(lock);
  try {
    writeFileSync(
      descriptor,
      `${JSON.stringify({ version: FORMAT_VERSION, tokens: change(readTokens(file)) }, null, 2)}\n`,
    );
    fsyncSync(descriptor);
    renameSync(lock, file);
  } catch (error) {
    rmSync(lock);
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

async function takeLock(lock: string): Promise<number> {
  for (const end = Date.now() + LOCK_WAIT_MS; Date.now() < end; await sleep(20)) {
    try {
      mkdirSync(dirname(lock), { recursive: true, mode: 0o755 });
      return openSync(lock, 'wx', 0o600);
    } catch (error) {
      if (errnoOf(error) !== 'EEXIST') throw misconfigured(`Cannot write ${lock}: ${reasonFor(errnoOf(error))}.`);
    }
  }
  throw misconfigured(`${lock} exists. If no other treeline token command is running, remove it.`);
}

function parseJson(file: string, text: string): { version?: unknown; tokens?: unknown } | null {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw misconfigured(`${file} is not valid JSON. Restore it, or remove it and run treeline token add.`);
  }
}

function isRecord(value: Partial<TokenRecord> | null): value is TokenRecord {
  return isAccountName(value?.user) && typeof value.sha256 === 'string' && /^[0-9a-f]{64}$/.test(value.sha256);
}
