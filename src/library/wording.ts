import { TreelineError } from '../base/errors.js';
import { camelCase } from '../tools/arguments.js';
import { plainName, TOOLS } from '../tools/registry.js';

/** Rewrites advice meant for an MCP call, such as `start_line` or `read_file`, as the options and methods to use. */
export function inLibraryWords(error: unknown): unknown {
  // An unknown argument is quoted as it was given.
  if (!(error instanceof TreelineError) || error.message.startsWith('Unknown argument')) return error;
  const isAboutOptions = error.code === 'INVALID_ARGS';
  // Other messages start with a path, which may be any word.
  const words = isAboutOptions ? /(?<=^| )[a-z]+(_[a-z]+)+(?=[ ,.])/g : /(?<= )[a-z]+(_[a-z]+)+(?=[ ,.])/g;
  const message = error.message
    .replace(words, (word) => {
      const command = TOOLS.find((tool) => plainName(tool) === word)?.command;
      if (command) return `${command.name}()`;
      return isAboutOptions && TOOLS.some(({ args }) => Object.hasOwn(args, word)) ? camelCase(word) : word;
    })
    .replace(/started with --allow-secrets\.$/, 'created with allowSecrets: true.');
  return message === error.message ? error : new TreelineError(error.code, message);
}
