import { expect, test } from 'vitest';
import { makeTree } from '../support/files.js';
import { startServer } from '../support/server.js';

test('ignore_case finds a name whatever its punctuation or script, and only that', async () => {
  const names = {
    'a+b (c).*': 'A+B (C).TXT',
    '*ärger*': 'Viel-ÄRGER',
    kelvin: '\u212aelvin',
    '*$^.[x]': 'Y$^.X',
    '\\[id\\]*': '[ID].ts',
  };
  const root = makeTree(Object.fromEntries(Object.values(names).map((name, at) => [`${at}/${name}`, ''])));
  const server = await startServer([root]);
  try {
    for (const [at, [name, expected]] of Object.entries(names).entries()) {
      const { text } = await server.call('files/find', { name, ignore_case: true });
      expect(text).toBe(`0          ${root}/${at}/${expected}\n`);
    }
  } finally {
    await server.close();
  }
});
