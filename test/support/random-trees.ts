import { isUtf8 } from 'node:buffer';
import { execFileSync, spawnSync } from 'node:child_process';
import { linkSync, lutimesSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { makeTree } from './files.js';

// Names and paths here hold one character for each byte.
export const bytesOf = (text) => Buffer.from(text).toString('latin1');
export const onDisk = (bytes) => Buffer.from(bytes, 'latin1');

const DAY = 86_400;
const PLAIN_PIECES = ['a', 'b', 'B', 'a.txt', '.', '-', '_', '0', '10', '.log'];
const ODD_PIECES = [' ', '\n', '\t', '\x1b', '\x7f', '\\', 'n', '\\x2d', '\\xff', '"', '*', '[', '{', '%41', '#', '~'];
const WIDE_PIECES = ['é', 'e\u0301', '日', '😀', '\u2028', '\u0085', '\u00a0'].map(bytesOf);
const STRAY_PIECES = ['\xff', '\xc3', '\x80', '\xed\xa0\x80'];
const SIZES = [0, 1, 2, 3, 511, 512, 513, 1023, 1024, 1025, 2048, 2 ** 20 - 1, 2 ** 20, 2 ** 20 + 1, 2 ** 30 + 1];
// Just past a boundary, or so far before one that a slow run does not cross it.
const AGES = [-DAY - 900, -900, 3, DAY - 900, DAY + 3, 2 * DAY + 3, 7 * DAY - 900, 7 * DAY + 3, 8 * DAY + 3];

export function namesFrom(pieces, maxLength = 3) {
  return fc
    .array(fc.constantFrom(...pieces), { minLength: 1, maxLength })
    .map((parts) => parts.join(''))
    .filter((name) => name !== '.' && name !== '..');
}

export const oddNames = fc.oneof(
  namesFrom(PLAIN_PIECES, 2),
  namesFrom([...PLAIN_PIECES, ...ODD_PIECES, ...WIDE_PIECES, ...STRAY_PIECES]),
);

/** Lists of entries, nested `depth` deep. */
export function trees({ names = oddNames, depth = 3, width = 6, types = 'fffflpsbc' } = {}) {
  const common = { name: names, age: fc.constantFrom(...AGES) };
  const leaf = fc.record({
    ...common,
    type: fc.constantFrom(...types),
    size: fc.constantFrom(...SIZES),
    target: fc.constantFrom('.', 'a', 'b', 'missing', 'a/b'),
  });
  const folder = () =>
    fc.record({ ...common, type: fc.constant('d'), children: trees({ names, depth: depth - 1, width, types }) });
  return fc.uniqueArray(depth > 1 ? fc.oneof(leaf, folder()) : leaf, {
    maxLength: width,
    size: 'max',
    selector: (entry) => entry.name,
  });
}

let specials: string | undefined;

/** One of each special file, to make hard links to. Devices need a privilege; without it they are pipes. */
function special(type) {
  if (!specials) {
    specials = makeTree();
    execFileSync('mkfifo', ['p'], { cwd: specials });
    execFileSync(process.execPath, ['-e', "net.createServer().listen('s', () => process.exit())"], { cwd: specials });
    for (const device of 'bc') {
      if (spawnSync('mknod', [device, device, '1', '3'], { cwd: specials }).status !== 0)
        linkSync(`${specials}/p`, `${specials}/${device}`);
    }
  }
  return `${specials}/${type}`;
}

let planted = 0;

/** Makes the entries in a new folder below `root`, and returns that folder. */
export function plant(root, entries) {
  const folder = `${root}/tree${planted++}`;
  fill(folder, entries);
  return folder;
}

function fill(folder, entries) {
  mkdirSync(onDisk(folder));
  for (const { name, type, size, target, age, children } of entries) {
    const path = onDisk(`${folder}/${name}`);
    if (type === 'd') fill(`${folder}/${name}`, children);
    else if (type === 'l') symlinkSync(target, path);
    else if (type !== 'f') linkSync(special(type), path);
    else {
      writeFileSync(path, '');
      truncateSync(path, size);
    }
    const time = Date.now() / 1000 - age;
    lutimesSync(path, time, time);
  }
}

/** How the manual says that a name is written, in a `line` or in `json`. */
export function written(bytes, format = 'line') {
  const hex = (raw) => Array.from(raw, (byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('');
  const pieces = [];
  for (let rest = onDisk(bytes); rest.length > 0; ) {
    const length = [1, 2, 3, 4].find((count) => isUtf8(rest.subarray(0, count)));
    const raw = rest.subarray(0, length ?? 1);
    const isControl = format === 'line' && /[\p{Cc}\u2028\u2029]/u.test(raw.toString());
    pieces.push(!length || isControl ? ({ 9: '\\t', 10: '\\n' }[raw[0]] ?? hex(raw)) : raw.toString());
    rest = rest.subarray(raw.length);
  }
  const readsAsEscape = /^([\\nt]|x(0[0-8b-f]|7f|[189a-f][0-9a-f]))/;
  return pieces.reduceRight(
    (after, piece) => (piece === '\\' && readsAsEscape.test(after) ? '\\\\' : piece) + after,
    '',
  );
}

/** What GNU find matches, in the byte order of the paths. */
export function gnuFind(start, tests = []) {
  const output = execFileSync('find', [start, ...tests, '-printf', '%y %s %T@ %p\\0'], {
    env: { ...process.env, LC_ALL: 'C.UTF-8' },
    encoding: 'latin1',
    maxBuffer: 2 ** 28,
    stdio: 'pipe',
  });
  return output
    .split('\0')
    .slice(0, -1)
    .map((row) => /^(.) (\d+) (\S+) (.*)$/s.exec(row))
    .map(([, type, size, time, path]) => ({ type, size: Number(size), time: Number(time), path }))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function findText(rows) {
  return rows
    .map(({ type, size, path }) => `${(type === 'd' ? '' : `${size}`).padEnd(10)} ${written(path)}\n`)
    .join('');
}

export function findJson(rows) {
  return JSON.stringify(rows.map(({ type, size, path }) => ({ path: written(path, 'json'), size, type })));
}

/** The paths in a text answer of files/find, without `root` and its slash. */
export function pathsIn({ text }, root = '') {
  const rows = text.split('\n').slice(0, -1);
  return rows.map((row) => row.slice(11 + (root ? root.length + 1 : 0)));
}

/** A seeded property. */
export function forAll(arbitraries, numRuns, check) {
  return fc.assert(fc.asyncProperty(...arbitraries, check), { seed: 20_260_101, numRuns, endOnFailure: true });
}
