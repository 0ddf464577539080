import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { makeTree } from '../support/files.js';

const FAN_OUT = 8;
const DRAWS = 200_003;

/** A tree that keeps changing, by seeded draws, within a fixed set of names, so that its size stays bounded. */
export class ChangingTree {
  root = makeTree();
  draws = fc.sample(fc.noBias(fc.nat()), { seed: 7, numRuns: DRAWS });
  drawn = 0;

  constructor() {
    for (let count = 0; count < 3000; count++) this.write();
  }

  below(limit) {
    return this.draws[this.drawn++ % DRAWS] % limit;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  folder(depth = 1 + this.below(3)) {
    return [this.root, ...Array.from({ length: depth }, () => `d${this.below(FAN_OUT)}`)].join('/');
  }

  file() {
    return `${this.folder(3)}/f${this.below(FAN_OUT)}.${this.pick(['txt', 'log'])}`;
  }

  change() {
    if (this.below(50) === 0) this.pick([this.swapFolders, this.removeFolder]).call(this);
    else this.pick([this.write, this.write, this.append, this.remove, this.link]).call(this);
  }

  write(path = this.file()) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${this.pick(['needle', 'hay', 'straw'])}\n`.repeat(this.below(200)));
  }

  append(path = this.file()) {
    if (existsSync(path)) appendFileSync(path, 'more\n');
  }

  remove() {
    rmSync(this.file(), { force: true });
  }

  link(folder = this.folder()) {
    if (!existsSync(folder)) return;
    rmSync(`${folder}/link`, { force: true });
    symlinkSync(this.pick(['..', 'nowhere', this.root]), `${folder}/link`);
  }

  removeFolder() {
    rmSync(this.folder(2 + this.below(2)), { recursive: true, force: true });
  }

  swapFolders(depth = 1 + this.below(3)) {
    const [one, other, aside] = [this.folder(depth), this.folder(depth), `${this.root}/aside`];
    if (one === other || !existsSync(one) || !existsSync(other)) return;
    renameSync(one, aside);
    renameSync(other, one);
    renameSync(aside, other);
  }
}
