// Every tool, through every interface, on both disk sides and on trees of unlike shapes. One run of each.
import { spawnSync } from 'node:child_process';
import { createTreeline } from '../../dist/index.js';
import { TREELINE, withServer } from '../support/mcp.mjs';
import { figure, heading, msOf, output, row } from '../support/measure.mjs';
import { deepTree, sourceTree, wideTree } from '../support/trees.mjs';

// The MCP name, the command and library name, and the arguments beside the path.
const CALLS = [
  ['files_find', 'find', { name: '*99*' }],
  ['list_directory', 'list', {}],
  ['directory_tree', 'tree', {}],
  ['directory_overview', 'overview', {}],
  ['files_list', 'ls', {}],
  ['disks_usage', 'usage', {}],
  ['locate_file', 'locate', { query: 'ledgr paymen' }],
  ['search_text', 'search', { pattern: 'needle' }],
  ['read_file', 'read', {}],
  ['get_file_info', 'info', {}],
];

function commandLine(command, { path, name, query, pattern }) {
  return [TREELINE, command, ...[query ?? pattern ?? []].flat(), path, ...(name ? ['--name', name] : [])];
}

async function throughLibrary(root, method, args) {
  const treeline = createTreeline({ allow: [root] });
  const result = treeline[method](args);
  await (result.toArray?.() ?? result);
  treeline.close();
}

async function timesFor(root, side, [tool, command, given], file) {
  const args = { ...given, path: command === 'read' ? file : root };
  const env = { TREELINE_DISK: side };
  const call = (server) => msOf(() => server.call(tool, args));
  const mcp = await withServer([root, '--timeout', '0'], async (server) => [await call(server), await call(server)], {
    env,
  });
  const cli = await msOf(() => spawnSync(process.execPath, commandLine(command, args), { env, stdio: 'ignore' }));
  process.env.TREELINE_DISK = side;
  const library = await msOf(() => throughLibrary(root, command, args));
  delete process.env.TREELINE_DISK;
  return [...mcp, cli, library].map(figure).join(' / ');
}

export default async function matrix() {
  const trees = {
    '100 entries': await sourceTree(100),
    '200,000 in one folder': await wideTree(200_000),
    '1,000 levels': await deepTree(1000),
    '2,000,000 entries': await sourceTree(2_000_000),
  };
  for (const side of ['linux', 'portable']) {
    heading(`The ${side} side, in ms: first MCP call / second / CLI / library`, ['Tool', ...Object.keys(trees)]);
    for (const call of CALLS) {
      const cells = [];
      for (const root of Object.values(trees)) {
        cells.push(
          await timesFor(
            root,
            side,
            call,
            output('find', root, '-type', 'f', '-size', '-6c', '-print', '-quit').trim(),
          ),
        );
      }
      row(`\`${call[0]}\``, ...cells);
    }
  }
}
