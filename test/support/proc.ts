import { readFileSync } from 'node:fs';

export function procFile(pid, name) {
  return readFileSync(`/proc/${pid}/${name}`, 'utf8');
}

/** A process and all that it has started. */
export function processesUnder(pid) {
  return [pid, ...procFile(pid, `task/${pid}/children`).split(' ').filter(Boolean).flatMap(processesUnder)];
}
