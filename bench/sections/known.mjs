import assert from 'node:assert';
import { rmSync, writeFileSync } from 'node:fs';
import { learn, withServer } from '../support/mcp.mjs';
import {
  checkedFind,
  faster,
  heading,
  isInstalled,
  msOf,
  output,
  peer,
  race,
  timed,
  within,
} from '../support/measure.mjs';
import { fdArgs, freshGlob } from '../support/queries.mjs';
import { HOME, seeded, sourceTree, WORDS } from '../support/trees.mjs';

const ROUNDS = 15;

async function nameSearches(server, path, others = {}, before = () => {}) {
  let name;
  const ours = () => {
    name = freshGlob();
    before(name);
    return checkedFind(server, { path, name }, ['-name', name]);
  };
  const peers = Object.entries({ fd: (glob) => fdArgs(glob, path), ...others });
  return race(
    { ours, ...Object.fromEntries(peers.map(([command, args]) => [command, peer(command, () => args(name))])) },
    ROUNDS,
  );
}

async function statSearch(server, path, label, { argsFor, findFor, fdFor }) {
  const times = await race({
    ours: (round) => checkedFind(server, { path, ...argsFor(round) }, findFor(round)),
    fd: peer('fd', (round) => ['--unrestricted', ...fdFor(round), '.', path]),
    bfs: peer('bfs', (round) => [path, ...findFor(round)]),
  });
  faster(label, times.ours, 'faster of fd and bfs', Math.min(times.fd ?? Infinity, times.bfs ?? Infinity), 2);
}

export async function knownTree(path) {
  const database = `${HOME}/plocate.db`;
  if (isInstalled('plocate'))
    output(
      'updatedb',
      '-l',
      '0',
      '--prunepaths',
      '',
      '--prunenames',
      '',
      '--prune-bind-mounts',
      '0',
      '-U',
      path,
      '-o',
      database,
    );
  // An answer from a real tree may be long, and is checked whole.
  await withServer([path, '--max-reply', '0'], async (server) => {
    await learn(server);
    const names = await nameSearches(server, path, { plocate: (glob) => ['-d', database, '-b', glob] });
    faster('Name search, with watches', names.ours, 'fd', names.fd, 20);
    faster('Name search, with watches', names.ours, 'plocate (stale index)', names.plocate);
    await statSearch(server, path, 'Size search', {
      argsFor: (round) => ({ size: `+${30 + round}M` }),
      findFor: (round) => ['-size', `+${30 + round}M`],
      fdFor: (round) => ['--size', `+${30 + round}Mi`],
    });
    await statSearch(server, path, 'Age search', {
      argsFor: (round) => ({ mtime: `+${1980 + round}` }),
      findFor: (round) => ['-mtime', `+${1980 + round}`],
      fdFor: (round) => ['--changed-before', `${1981 + round}d`],
    });
    const usage = await race({
      async ours(round) {
        const { ms, value } = await timed(() => server.call('disks_usage', { path, threshold: round }));
        assert.equal(Number.parseInt(value[0], 10), Number.parseInt(output('du', '-sB1', path), 10));
        return ms;
      },
      dust: peer('dust', () => ['--depth', '1', '--no-progress', path]),
      du: peer('du', () => ['--max-depth=1', path]),
      locate: (round) =>
        msOf(() => server.call('locate_file', { query: `${WORDS[round + 9]} ${WORDS[round + 40].slice(0, -1)}x` })),
    });
    faster('`disks/usage`', usage.ours, 'faster of dust and du', Math.min(usage.dust ?? usage.du, usage.du), 2);
    faster('`locate_file`', usage.locate, 'one fd walk', names.fd, 1);
  });
  await withServer([path, '--max-watches', '0'], async (server) => {
    await learn(server);
    const names = await nameSearches(server, path);
    faster('Name search, stamps alone', names.ours, 'fd', names.fd, 3);
  });
}

async function afterChanges(path) {
  const folders = output('find', path, '-type', 'd').trimEnd().split('\n');
  const random = seeded(2);
  let added = [];
  const undo = () => {
    for (const file of added) rmSync(file, { force: true });
  };
  // Fifty files go and fifty come, each in another folder.
  const change = (glob) => {
    undo();
    added = Array.from({ length: 50 }, () => `${folders[random(folders.length)]}/${glob.replaceAll('*', 'new')}`);
    for (const file of added) writeFileSync(file, '');
  };
  try {
    await withServer([path], async (server) => {
      change('first');
      await learn(server);
      const names = await nameSearches(server, path, {}, change);
      faster('Name search after 100 changes', names.ours, 'fd', names.fd, 10);
    });
  } finally {
    undo();
  }
}

async function paging(path) {
  const read = (flags) => () =>
    withServer([path, ...flags], async (server) => {
      await learn(server);
      const { ms, value } = await timed(async () => {
        const pages = [];
        for (let cursor = null; cursor !== undefined; ) {
          const [text, note] = await server.call('files_find', { path, cursor });
          pages.push(text);
          cursor = /^cursor: (\S+)/m.exec(note ?? '')?.[1];
        }
        return pages.join('');
      });
      assert.equal(value.split('\n').length - 1, output('find', path, '-printf', '.').length);
      return ms;
    });
  const times = await race({ pages: read([]), whole: read(['--max-reply', '0']) }, 3);
  within('Every page of 400,000 rows', times.pages, 'one reply', times.whole, 3);
}

export default async function known() {
  const path = await sourceTree(400_000);
  heading('Later calls, 400,000 entries');
  await knownTree(path);
  await afterChanges(path);
  await paging(path);
}
