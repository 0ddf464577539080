import type { ErrorCode, SentError } from '../base/errors.js';
import { type Answer, type Context, PARTIAL_ANSWER_FOLLOWS, roomBeside } from './context.js';
import { tooSmall } from './page.js';
import { wireSize } from './size.js';

export type Block = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

/** An MCP tool result. */
export type ToolResult = {
  content: Block[];
  isError?: true;
  _meta?: Record<string, unknown>;
};

export function toResult(context: Context, { text, notes, images = [], meta }: Answer): ToolResult {
  if (Number.isFinite(context.budget) && wireSize(text) > roomBeside(context, notes)) {
    throw context.call.timeout ?? tooSmall(context);
  }
  const content: Block[] = [{ type: 'text', text }, ...images.map((image) => ({ type: 'image' as const, ...image }))];
  if (notes.length > 0) content.push({ type: 'text', text: notes.join('\n') });
  const { timeout } = context.call;
  if (!timeout) return meta ? { content, _meta: meta } : { content };
  const [first] = errorResult({ code: timeout.code, message: timeout.message + PARTIAL_ANSWER_FOLLOWS }).content;
  return { content: [first, ...content], isError: true };
}

export function errorResult({ code, message }: SentError): ToolResult {
  return { content: [{ type: 'text', text: `${code}: ${message}` }], isError: true };
}

export function outcomeOf({ isError, content: [first] }: ToolResult): ErrorCode | 'ok' {
  return isError && first.type === 'text' ? (first.text.slice(0, first.text.indexOf(':')) as ErrorCode) : 'ok';
}
