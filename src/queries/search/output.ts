const LONGEST_WHOLE_LINE = 1000;
const KEPT_BEFORE_MATCH = 150;
const KEPT_OF_LONG_LINE = 400;
const CARRIAGE_RETURN = 0x0d;

export interface FoundLine {
  line: number;
  text: string;
  /** False for a line of context. */
  isMatch: boolean;
  /** The line was long, and `text` is the part around the match, with `…` where it was cut. */
  isCut: boolean;
}

/** Splits one record of ripgrep's output at the NUL after its path. */
export function splitRecord(record: Buffer): { path: string; rest: Buffer } {
  const nul = record.indexOf(0);
  const end = record.length - (record[record.length - 1] === CARRIAGE_RETURN ? 1 : 0);
  return { path: record.toString('utf8', 0, nul), rest: record.subarray(nul + 1, end) };
}

/** Reads `LINE:COLUMN:TEXT`, or `LINE-TEXT` for context. */
export function parseLine(rest: Buffer): FoundLine {
  const [prefix, line, column] = /^(\d+)(?:-|:(?:(\d+):)?)/.exec(rest.toString('latin1', 0, 48)) as RegExpExecArray;
  const text = rest.subarray(prefix.length);
  const isCut = text.length > LONGEST_WHOLE_LINE;
  const shown = isCut ? around(text, Number(column ?? 1) - 1) : text.toString();
  return { line: Number(line), text: shown, isMatch: prefix.endsWith(':'), isCut };
}

function around(text: Buffer, match: number): string {
  const start = characterStart(text, Math.max(0, match - KEPT_BEFORE_MATCH));
  const end = characterStart(text, Math.min(text.length, start + KEPT_OF_LONG_LINE));
  return `${start > 0 ? '…' : ''}${text.toString('utf8', start, end)}${end < text.length ? '…' : ''}`;
}

function characterStart(text: Buffer, at: number): number {
  let start = at;
  while (start > 0 && start > at - 3 && (text[start] & 0xc0) === 0x80) start--;
  return start;
}
