/** How a tool's arguments look as command-line options. */
import { Option } from 'commander';
import type { Spec } from '../tools/arguments.js';
import { collect } from './values.js';
import { flagFor } from './wording.js';

/** The letters that ls, du and grep use. */
const SHORT_FLAGS: Record<string, string> = {
  all: '-a',
  context: '-C',
  depth: '-d',
  human_readable: '-H',
  ignore_case: '-i',
  literal: '-F',
  max_depth: '-d',
  one_file_system: '-x',
  reverse: '-r',
};

const VALUE_NAMES: Record<string, string> = {
  changed_since: 'when',
  exclude: 'pattern',
  mtime: 'days',
  name: 'glob',
  threshold: 'size',
};

export function optionsFor(argument: string, { type, description, values }: Spec): Option[] {
  const flag = flagFor(argument);
  const flags = SHORT_FLAGS[argument] ? `${SHORT_FLAGS[argument]}, ${flag}` : flag;
  const help = asHelp(description);
  if (type === 'boolean') {
    const negation = new Option(`--no-${flag.slice(2)}`, 'turn that off');
    return [new Option(flags, help), negation.hideHelp(!description.includes('Default true'))];
  }
  const value = VALUE_NAMES[argument] ?? (type === 'integer' ? 'n' : argument.replace(/_.*/, ''));
  if (type === 'list') return [new Option(`${flags} <${value}>`, `${help} (repeatable)`).argParser(collect)];
  return [new Option(`${flags} <${value}>`, values ? `${values.join(' | ')}: ${help}` : help)];
}

/** A description in the style of the other help lines: no capital, no full stop. */
export function asHelp(description: string): string {
  return description
    .replace(' Default false.', '')
    .replace('Default true', 'On by default')
    .replace(/^[A-Z](?![A-Z])/, (letter) => letter.toLowerCase())
    .replace(/\.$/, '');
}
