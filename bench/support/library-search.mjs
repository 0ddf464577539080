// Times one library's name searches in a new process, checks them against find, and prints the times as JSON.
import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { output, timed } from './measure.mjs';

const [library, root, ...globs] = process.argv.slice(2);

const OPENERS = {
  async treeline() {
    const treeline = (await import('../../dist/index.js')).createTreeline({ allow: [root] });
    return (name) => treeline.find({ name }).toArray();
  },
  async fdir() {
    const { fdir } = await import('fdir');
    return (glob) => {
      const name = new RegExp(`/${glob.replaceAll('.', '\\.').replaceAll('*', '[^/]*')}/?$`);
      return new fdir()
        .withFullPaths()
        .withDirs()
        .filter((path) => name.test(path))
        .crawl(root)
        .withPromise();
    };
  },
  async tinyglobby() {
    const { glob } = await import('tinyglobby');
    return (name) => glob(`**/${name}`, { cwd: root, dot: true, onlyFiles: false, expandDirectories: false });
  },
};

const results = [];
async function timeOf(search, glob) {
  const { ms, value } = await timed(() => search(glob));
  results.push([glob, value.length]);
  return ms;
}

const search = await OPENERS[library]();
const first = await timeOf(search, globs[0]);
await sleep(1000);
const second = await timeOf(search, globs[1]);
let atOnce;
if (library === 'treeline') {
  const other = await OPENERS.treeline();
  await other(globs[0]);
  atOnce = await timeOf(other, globs[2]);
}
for (const [glob, count] of results) assert.equal(count, output('find', root, '-name', glob, '-printf', '.').length);
console.log(JSON.stringify({ first, second, atOnce }));
