// A program that uses the installed library. The install check compiles it strictly and runs it.
import { createTreeline, type FoundEntry, TreelineError } from 'treeline-mcp';

const treeline = createTreeline({ allow: [process.argv[2]] });
const found: FoundEntry[] = await treeline.find({ name: '*.txt', signal: AbortSignal.timeout(60_000) }).toArray();
const { files } = await treeline.search({ pattern: 'needle' });
const line: number = files[0].lines[0].line;
// @ts-expect-error: sort takes only three values
const refusal: unknown = await treeline.ls({ sort: 'colour' }).catch((error) => error);

console.log(JSON.stringify({ size: found[0].size, line, code: refusal instanceof TreelineError && refusal.code }));
