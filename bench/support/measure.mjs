import assert from 'node:assert';
import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

export const RUNS = Number(process.env.BENCH_RUNS ?? 7);

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export async function timed(action) {
  const started = performance.now();
  const value = await action();
  return { ms: performance.now() - started, value };
}

/** Runs the contestants in turn, round after round, so that noise falls on all alike. Each returns its time. */
export async function race(contestants, rounds = RUNS) {
  const entries = Object.entries(contestants).filter(([, contestant]) => contestant);
  const times = entries.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, [, contestant]] of entries.entries()) {
      const ms = await contestant(round);
      times[index].push(ms);
      // A server's garbage collection must not be charged to the next contestant.
      await sleep(Math.min(ms * 4, 200));
    }
  }
  return Object.fromEntries(entries.map(([name], index) => [name, median(times[index])]));
}

export async function msOf(action) {
  return (await timed(action)).ms;
}

export function output(command, ...args) {
  const { stdout, error } = spawnSync(command, args, {
    encoding: 'utf8',
    // Settings such as NODE_EXTRA_CA_CERTS add a constant to every Node start, which would flatter the ratios.
    env: { PATH: process.env.PATH, LC_ALL: 'C.UTF-8' },
    maxBuffer: 2 ** 30,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  if (error) throw error;
  return stdout;
}

export function isInstalled(command) {
  return spawnSync(command, ['--version']).error === undefined;
}

/** A contestant that is a whole process, or undefined if the program is not installed. */
export function peer(command, argsFor) {
  return isInstalled(command) ? (round) => msOf(() => output(command, ...argsFor(round))) : undefined;
}

/** Times a `files_find`, and checks its paths against GNU find's. */
export async function checkedFind(server, args, findTests) {
  const { ms, value } = await timed(() => server.call('files_find', args));
  const ours = value[0]
    .split('\n')
    .filter(Boolean)
    .map((row) => row.slice(row.indexOf(' /') + 1));
  assert.deepEqual(
    ours.sort(),
    output('find', args.path, ...findTests)
      .split('\n')
      .filter(Boolean)
      .sort(),
  );
  return ms;
}

export function heading(text, columns = ['Measure', 'Treeline', 'Against', 'Ratio', 'Goal', 'Met']) {
  console.log(`\n### ${text}\n`);
  row(...columns);
  row(...columns.map(() => '---'));
}

export function row(...cells) {
  console.log(`| ${cells.join(' | ')} |`);
}

export function figure(value) {
  return value.toFixed(value < 1 ? 2 : value < 20 ? 1 : 0);
}

/** A row for "at least `goal` times as fast as". */
export function faster(measure, ours, peerName, theirs, goal) {
  if (theirs === undefined || !Number.isFinite(theirs))
    return row(measure, `${figure(ours)} ms`, `${peerName}: not installed`, '', '', '');
  const verdict = goal ? [`≥ ${goal}x`, theirs / ours >= goal ? 'yes' : 'NO'] : ['', ''];
  row(
    measure,
    `${figure(ours)} ms`,
    `${peerName} ${figure(theirs)} ms`,
    `${(theirs / ours).toFixed(2)}x as fast`,
    ...verdict,
  );
}

/** A row for "at most `goal` times as much as". */
export function within(measure, ours, otherName, other, goal, unit = 'ms') {
  const ratio = `${(ours / other).toFixed(2)}x as much`;
  row(
    measure,
    `${figure(ours)} ${unit}`,
    `${otherName} ${figure(other)} ${unit}`,
    ratio,
    `≤ ${goal}x`,
    ours / other <= goal ? 'yes' : 'NO',
  );
}

export function under(measure, value, unit, goal) {
  row(measure, `${figure(value)} ${unit}`, '', '', `≤ ${goal} ${unit}`, value <= goal ? 'yes' : 'NO');
}
