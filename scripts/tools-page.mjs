// Rewrites the generated part of docs/tools.md. With --check, fails if that would change it.
import { readFileSync, writeFileSync } from 'node:fs';
import { listedTools } from './listed-tools.mjs';

const PAGE = new URL('../docs/tools.md', import.meta.url);
const MARKER = '<!-- `npm run docs` generates the rest of this page from src/tools. -->\n';

const escaped = (text) => text.replace(/[\\*<|[]|(?<!\w)_|_(?!\w)/g, '\\$&');

function argumentRow(name, { type, enum: values, description }, isRequired) {
  const kind = values?.map((value) => `\`${value}\``).join(', ') ?? (type === 'array' ? 'list' : type);
  return `| \`${name}\` | ${kind}${isRequired ? ', required' : ''} | ${escaped(description)} |`;
}

function section({ name, description, inputSchema: { properties, required = [] } }) {
  const rows = Object.entries(properties).map(([key, schema]) => argumentRow(key, schema, required.includes(key)));
  const table = rows.length > 0 ? ['| Argument | Type | Meaning |', '|---|---|---|', ...rows] : ['No arguments.'];
  return [`### ${name}`, '', escaped(description), '', ...table].join('\n');
}

const tools = await listedTools();
const index = tools.map(({ name, title }) => `- [${name}](#${name}): ${title}`).join('\n');
const current = readFileSync(PAGE, 'utf8').replaceAll('\r\n', '\n');
const wanted = `${current.split(MARKER)[0]}${MARKER}\n${[index, ...tools.map(section)].join('\n\n')}\n`;

if (!process.argv.includes('--check')) writeFileSync(PAGE, wanted);
else if (current !== wanted) {
  console.error('docs/tools.md does not match the tool definitions. Run: npm run docs');
  process.exitCode = 1;
}
