import { invalid } from '../base/errors.js';
import { printable } from '../base/escapes.js';
import { checkLength, LIMITS } from '../base/limits.js';
import { shortened } from '../reply/format.js';

/** One argument, declared once for the MCP schema, the checks, the CLI and the reference page. */
export interface Spec {
  type: 'string' | 'integer' | 'boolean' | 'list';
  description: string;
  values?: readonly string[];
  minimum?: number;
  maximum?: number;
  required?: true;
  /** A string of items with commas between, which may also be sent as a list. */
  isCommaList?: true;
  /** Accepted, but not worth a place on the command line. */
  mcpOnly?: true;
}

export type Specs = Record<string, Spec>;

type ValueOf<S extends Spec> = S extends { values: readonly (infer Value)[] }
  ? Value
  : { string: string; integer: number; boolean: boolean; list: string[] }[S['type']];

export type Args<S extends Specs> = { [Name in keyof S]?: ValueOf<S[Name]> } & {
  [Name in keyof S as S[Name] extends { required: true } ? Name : never]: ValueOf<S[Name]>;
};

export type AnyArgs = Record<string, string | number | boolean | string[] | undefined>;

/** Checks arguments as models send them, and returns them typed, in the order of `specs`. */
export function parseArguments(specs: Specs, given: Record<string, unknown>): AnyArgs {
  const unknown = Object.keys(given).filter((name) => !Object.hasOwn(specs, name));
  if (unknown.length > 0) {
    const names = printable(shortened(unknown.join(', '), 100));
    const valid = Object.keys(specs).join(', ');
    throw invalid(`Unknown argument: ${names}. ${valid ? `Valid arguments: ${valid}.` : 'This tool takes none.'}`);
  }
  const args: AnyArgs = {};
  for (const [name, spec] of Object.entries(specs)) {
    const sent = given[name];
    const value = spec.type === 'string' && Array.isArray(sent) && sent.length === 1 ? sent[0] : sent;
    if (value !== undefined && value !== null && value !== '') args[name] = READERS[spec.type](name, value, spec);
    else if (spec.required) throw invalid(`${name} is required. ${spec.description}`);
  }
  return args;
}

const READERS: Record<Spec['type'], (name: string, value: unknown, spec: Spec) => AnyArgs[string]> = {
  string(name, given, { values, isCommaList }) {
    const isList = isCommaList && Array.isArray(given) && given.every((item) => typeof item === 'string');
    const value = isList ? given.join(',') : given;
    if (typeof value !== 'string' && typeof value !== 'number') throw invalid(`${name} must be one string.`);
    checkLength(name, String(value), name === 'cursor' ? LIMITS.requestBytes : LIMITS.pathLength);
    const text = values ? String(value).trim().toLowerCase() : String(value);
    if (values && !values.includes(text)) throw invalid(`${name} must be one of: ${values.join(', ')}.`);
    return text;
  },
  integer(name, value, { minimum = 0, maximum = Number.MAX_SAFE_INTEGER }) {
    const number = typeof value === 'string' && /^\s*[+-]?\d+(\.0*)?\s*$/.test(value) ? Number(value) : value;
    if (typeof number === 'number' && Number.isInteger(number) && number >= minimum && number <= maximum) return number;
    const range = maximum === Number.MAX_SAFE_INTEGER ? `${minimum} or more` : `from ${minimum} to ${maximum}`;
    throw invalid(`${name} must be a whole number, ${range}.`);
  },
  boolean(name, value) {
    const truth = booleanIn(value);
    if (truth === undefined) throw invalid(`${name} must be true or false.`);
    return truth;
  },
  list(name, value) {
    const items: unknown[] = Array.isArray(value) ? value : listIn(value);
    if (items.length > LIMITS.listLength)
      throw invalid(`${name} holds more than ${LIMITS.listLength} items. Send fewer.`);
    const given = items.filter((item) => item !== null && item !== '');
    if (given.some((item) => typeof item !== 'string' && typeof item !== 'number')) {
      throw invalid(`${name} must be a list of strings.`);
    }
    return given.length > 0 ? given.map(String) : undefined;
  },
};

export function booleanIn(value: unknown): boolean | undefined {
  const word = typeof value === 'object' ? '' : String(value).trim().toLowerCase();
  return word === 'true' || word === '1' ? true : word === 'false' || word === '0' ? false : undefined;
}

/** Some hosts send a list as its JSON text. Anything else is a list of one. */
function listIn(value: unknown): unknown[] {
  if (typeof value !== 'string' || !/^\[\s*(".*"\s*)?\]$/s.test(value)) return [value];
  try {
    return JSON.parse(value);
  } catch (error) {
    if (error instanceof SyntaxError) return [value];
    throw error;
  }
}

export function inputSchema(specs: Specs): { type: 'object'; properties: Record<string, object>; required?: string[] } {
  const properties = Object.entries(specs).map(([name, { type, description, values }]) => [
    name,
    type === 'list' ? { type: 'array', items: { type: 'string' }, description } : { type, enum: values, description },
  ]);
  const required = Object.keys(specs).filter((name) => specs[name].required);
  return { type: 'object', properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
}

type CamelCase<Name> = Name extends `${infer Head}_${infer Tail}` ? `${Head}${Capitalize<CamelCase<Tail>>}` : Name;

export function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** The same arguments under the names that the queries and the library use. */
export function toOptions<A extends object>(args: A): { [Name in keyof A as CamelCase<Name>]: A[Name] } {
  return Object.fromEntries(Object.entries(args).map(([name, value]) => [camelCase(name), value])) as never;
}
