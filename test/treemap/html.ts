import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { makeTree } from '../support/files.js';
import { BIN } from '../support/server.js';

/** Runs `treeline usage ARGS --html FILE` in `cwd`. */
export function writeHtml(cwd, args, { file = `${makeTree()}/usage.html`, env = {}, launcher = [] } = {}) {
  const [command, ...rest] = [...launcher, process.execPath, BIN, 'usage', ...args, '--html', file];
  const { status, stdout, stderr } = spawnSync(command, rest, {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
  });
  return { status, stdout, stderr, file };
}

export function dataIn(file) {
  return JSON.parse(/id="data">(.*?)<\/script>/s.exec(readFileSync(file, 'utf8'))[1]);
}

/** `SIZE<tab>PATH` for each item, as du prints them. */
export function duRows({ items }) {
  const paths = [];
  for (const [parent, name] of items) paths.push((paths[parent] ?? '') + name);
  return items.map(([, , size], at) => `${size}\t${paths[at].replace(/\/$/, '')}`);
}
