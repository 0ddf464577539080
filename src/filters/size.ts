import { invalid } from '../base/errors.js';

const UNITS: Record<string, number> = { c: 1, w: 2, b: 512, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 };
const AMOUNT = /^(\d+(?:\.\d+)?) ?(?:([kmgt])(?:i?b)?|(bytes?|[cwb]))?$/i;

interface Amount {
  count: number;
  unit: number;
}

function readAmount(text: string, bareUnit: number): Amount | undefined {
  const [, count, multiple, plain] = AMOUNT.exec(text) ?? [];
  if (count === undefined) return undefined;
  if (multiple) return { count: Number(count), unit: UNITS[multiple.toLowerCase()] };
  // find's `b` is a block; `B` is how people, and our own replies, write bytes.
  const unit = plain === undefined || plain === 'b' ? bareUnit : plain.toLowerCase() === 'w' ? UNITS.w : UNITS.c;
  return { count: Number(count), unit };
}

/** find's `-size`: the size is rounded up to the unit, then compared. */
export function compileSize(text: string): (size: number) => boolean {
  const sign = /^[+-]?/.exec(text.trim())?.[0] ?? '';
  const amount = readAmount(text.trim().slice(sign.length), UNITS.b);
  if (!amount || (sign === '' && !Number.isInteger(amount.count))) {
    throw invalid('size must look like +100M (more than), -10k (less than) or 5c (exactly). Units: c, k, M, G.');
  }
  const { count, unit } = amount;
  const inUnits = Number.isInteger(count) ? (size: number) => Math.ceil(size / unit) : (size: number) => size / unit;
  if (sign === '+') return (size) => inUnits(size) > count;
  return sign === '-' ? (size) => inUnits(size) < count : (size) => inUnits(size) === count;
}

/** A number of bytes, such as `4096`, `10k` or `256MB`. */
export function parseByteCount(what: string, text: string): number {
  const amount = readAmount(text.trim(), 1);
  const bytes = amount ? Math.round(amount.count * amount.unit) : Number.NaN;
  if (!Number.isSafeInteger(bytes))
    throw invalid(`${what} must be a number of bytes, with k, M or G if you like: 4096, 10k, 256M.`);
  return bytes;
}
