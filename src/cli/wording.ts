import { plainName, TOOLS } from '../tools/registry.js';
import type { Tool } from '../tools/tool.js';

export function flagFor(argument: string): string {
  return `--${argument.replaceAll('_', '-')}`;
}

/** Rewrites advice meant for an MCP call, such as `literal: true`, as the flags and commands to type. */
export function inCommandWords(text: string, tool: Tool): string {
  const isFlag = (word: string): boolean => Object.hasOwn(tool.args, word) && !tool.command?.positional.includes(word);
  // Only words between spaces, so that a path that holds one is left alone.
  return text.replace(
    /(?<=^| )([a-z_]+)(: true|: false|:(?= ")|(?=[ ,]|\.(?: |$)))/g,
    (whole, word: string, value: string, at: number) => {
      const command = TOOLS.find((other) => plainName(other) === word)?.command;
      if (command) return `treeline ${command.name}`;
      const isArgumentHere =
        value !== '' ||
        word.includes('_') ||
        /\b(Raise|than|at) $/.test(text.slice(0, at)) ||
        (at === 0 && /^\w+ (must|is|cannot|without|expands)\b/.test(text));
      if (!isFlag(word) || !isArgumentHere) return whole;
      return value === ': false' ? `--no-${flagFor(word).slice(2)}` : flagFor(word);
    },
  );
}
