import { invalid } from '../base/errors.js';
import type { Content } from './content.js';
import { Lines, type Piece } from './lines.js';

export interface LineRange {
  /** The first line, from 1. */
  startLine?: number;
  /** The last line, inclusive. */
  endLine?: number;
  /** Only this many last lines. They are numbered from the end: the last is -1. */
  tail?: number;
}

export function checkRange({ startLine, endLine, tail }: LineRange): void {
  if (tail !== undefined && (startLine !== undefined || endLine !== undefined)) {
    throw invalid('tail cannot be combined with start_line or end_line. Use one or the other.');
  }
  if (endLine !== undefined && endLine < (startLine ?? 1)) throw invalid('end_line is before start_line. Swap them.');
}

export interface Reading {
  pieces: AsyncGenerator<Piece[]>;
  /** Known once `pieces` has ended, if the range starts past the last line. */
  lineCount(): number | undefined;
  hasStrayBytes(): boolean;
}

/** The pieces of a range of lines, from `resume` if that is given. */
export function readRange(
  content: Content,
  range: LineRange,
  pieceLength: number,
  resume?: { line: number; column: number },
): Reading {
  const lines = new Lines(content);
  const { startLine = 1, endLine = Number.POSITIVE_INFINITY, tail } = range;
  const first = resume?.line ?? (tail === undefined ? startLine : -tail);
  const fromResume = (piece: Piece): Piece[] => {
    const skipped = resume && piece.line === resume.line ? resume.column - piece.column : 0;
    if (skipped <= 0) return [piece];
    return skipped >= piece.text.length
      ? []
      : [{ ...piece, column: piece.column + skipped, text: piece.text.slice(skipped) }];
  };
  async function* pieces(): AsyncGenerator<Piece[]> {
    for await (const group of lines.from(first, pieceLength)) {
      const wanted = group.filter((piece) => piece.line <= endLine);
      yield resume?.column ? wanted.flatMap(fromResume) : wanted;
      if (wanted.length < group.length) return;
    }
  }
  return { pieces: pieces(), lineCount: () => lines.lineCount, hasStrayBytes: () => lines.hasStrayBytes };
}
