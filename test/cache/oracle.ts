import { spawnSync } from 'node:child_process';

/** GNU find's answer in files/find's text format. It runs as `uid`, so that permissions count. */
export function gnuFind(start, tests = [], uid = undefined) {
  const print = ['(', '-type', 'd', '-printf', '%p\\t\\n', '-o', '-printf', '%p\\t%s\\n', ')'];
  const { stdout } = spawnSync('find', [start, ...tests, ...print], {
    encoding: 'utf8',
    uid,
    gid: uid,
    cwd: '/',
    maxBuffer: 2 ** 28,
  });
  const rows = stdout.split('\n').filter(Boolean).sort();
  return rows.map((row) => `${row.split('\t')[1].padEnd(10)} ${row.split('\t')[0]}\n`).join('');
}
