/** Reads a text file from any line, in constant memory: line ends are counted in bytes, and only what is kept is decoded. */
import { encodings } from '../base/text.js';
import type { Content } from './content.js';

const FIRST_CHUNK = 64 * 1024;
const LARGEST_CHUNK = 1024 * 1024;
const LINE_FEED = 0x0a;
const LAYOUTS = {
  none: { bom: 0, width: 1, feedAt: 0 },
  'utf-8': { bom: 3, width: 1, feedAt: 0 },
  'utf-16le': { bom: 2, width: 2, feedAt: 0 },
  'utf-16be': { bom: 2, width: 2, feedAt: 1 },
};

/** A line, or part of a long one. */
export interface Piece {
  /** From 1; or, when reading a tail, counted back from the last line, which is -1. */
  line: number;
  /** Where in its line it starts, in UTF-16 units. */
  column: number;
  text: string;
  endsLine: boolean;
}

export class Lines {
  /** How many lines the file has, once a read has found that it starts past the end. */
  lineCount: number | undefined;
  /** Whether anything read so far was not valid in the file's encoding, and so became U+FFFD. */
  hasStrayBytes = false;
  private readonly encoding: keyof typeof LAYOUTS | null;
  private readonly layout: (typeof LAYOUTS)['none'];

  constructor(private readonly content: Content) {
    this.encoding = encodings().getBOMEncoding(content.head);
    this.layout = LAYOUTS[this.encoding ?? 'none'];
  }

  /** From line `first` to the end, in groups of pieces no longer than `pieceLength`. */
  async *from(first: number, pieceLength: number): AsyncGenerator<Piece[]> {
    let { position, line } = first < 0 ? await this.seekBack(-first) : await this.seek(first);
    const decoder = new TextDecoder(this.encoding ?? 'utf-8', { ignoreBOM: true });
    const strict = new TextDecoder(decoder.encoding, { fatal: true });
    let column = 0;
    let carried = '';
    for (let isLast = false; !isLast && line !== 0; position += FIRST_CHUNK) {
      const bytes = await this.content.read(position, FIRST_CHUNK);
      isLast = bytes.length < FIRST_CHUNK;
      const text = carried + decoder.decode(bytes, { stream: !isLast });
      this.hasStrayBytes ||= !accepts(strict, bytes, isLast);
      const pieces: Piece[] = [];
      let at = 0;
      for (let feed = text.indexOf('\n'); at < text.length && line !== 0; ) {
        const lineEnd = feed === -1 ? text.length : text[feed - 1] === '\r' && feed > at ? feed - 1 : feed;
        // Leave a carriage return's worth of room, so that a piece never ends between CR and LF.
        const endsLine = lineEnd - at <= pieceLength + 1;
        if (endsLine && feed === -1 && !isLast) break;
        const end = endsLine ? lineEnd : at + pieceLength - (isHighSurrogate(text, at + pieceLength - 1) ? 1 : 0);
        pieces.push({ line, column, text: text.slice(at, end), endsLine });
        column = endsLine ? 0 : column + end - at;
        at = !endsLine ? end : feed === -1 ? text.length : feed + 1;
        if (!endsLine) continue;
        line++;
        feed = text.indexOf('\n', at);
      }
      carried = text.slice(at);
      yield pieces;
    }
  }

  private async seek(wanted: number): Promise<{ position: number; line: number }> {
    const { bom, width } = this.layout;
    let lineStart = bom;
    let line = 1;
    for (let position = bom, size = FIRST_CHUNK; line < wanted; size = Math.min(size * 4, LARGEST_CHUNK)) {
      const bytes = await this.content.read(position, size);
      for (let at = bytes.indexOf(LINE_FEED); at !== -1 && line < wanted; at = bytes.indexOf(LINE_FEED, at + 1)) {
        if (!this.isLineFeed(bytes, at)) continue;
        lineStart = position + at - this.layout.feedAt + width;
        line++;
      }
      position += bytes.length;
      if (bytes.length === size) continue;
      if (line < wanted || lineStart === position) this.lineCount = lineStart === position ? line - 1 : line;
      if (line < wanted) return { position, line: 0 };
    }
    return { position: lineStart, line };
  }

  private async seekBack(count: number): Promise<{ position: number; line: number }> {
    const { bom, width, feedAt } = this.layout;
    const fileEnd = await this.content.end();
    let found = 0;
    // The last character is skipped: a line feed there ends the last line, and starts no other.
    let end = fileEnd - ((fileEnd - bom) % width) - width;
    for (let size = FIRST_CHUNK; end > bom; size = Math.min(size * 4, LARGEST_CHUNK)) {
      const position = Math.max(bom, end - size);
      const bytes = await this.content.read(position, end - position);
      for (
        let at = bytes.lastIndexOf(LINE_FEED);
        at !== -1;
        at = at === 0 ? -1 : bytes.lastIndexOf(LINE_FEED, at - 1)
      ) {
        if (this.isLineFeed(bytes, at) && ++found === count)
          return { position: position + at - feedAt + width, line: -count };
      }
      end = position;
    }
    return { position: bom, line: -(found + 1) };
  }

  /** In UTF-16 the byte 0x0a is also half of many other characters. */
  private isLineFeed(bytes: Buffer, at: number): boolean {
    const { width, feedAt } = this.layout;
    return width === 1 || (at % 2 === feedAt && bytes[at ^ 1] === 0);
  }
}

function accepts(strict: InstanceType<typeof TextDecoder>, bytes: Buffer, isLast: boolean): boolean {
  try {
    strict.decode(bytes, { stream: !isLast });
    return true;
  } catch (error) {
    if (error instanceof TypeError) return false;
    throw error;
  }
}

function isHighSurrogate(text: string, at: number): boolean {
  return (text.charCodeAt(at) & 0xfc00) === 0xd800;
}
