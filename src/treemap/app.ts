import type { UsageRow } from '../queries/usage.js';
import { Window } from '../queries/window.js';
import { type Answer, type Context, roomBeside } from '../reply/context.js';
import { wireSize } from '../reply/size.js';
import { META_KEY } from './data.js';
import { cutToFit, toTreemap } from './gather.js';

/** Hosts store each result with the conversation, and show it in a small frame. */
const MOST_ITEMS = 10_000;
const WRAPPER_BYTES = JSON.stringify({ _meta: { [META_KEY]: 0 } }).length;

export function windowForApp(): Window<UsageRow> {
  return new Window({ rows: MOST_ITEMS });
}

/** The text is never shortened for the picture, which gets the room that is left. */
export function withTreemap(answer: Answer, context: Context, largest: Window<UsageRow>, isApparent?: boolean): Answer {
  const room = roomBeside(context, answer.notes) - wireSize(answer.text) - WRAPPER_BYTES;
  const data = cutToFit(toTreemap(context.call, largest.take(), isApparent), room);
  return data ? { ...answer, meta: { [META_KEY]: data } } : answer;
}
