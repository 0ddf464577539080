import { build } from 'esbuild';
import { afterAll, expect, test } from 'vitest';
import { makeTree } from '../support/files.js';
import { startServer } from '../support/server.js';
import { SHOWS_APPS } from './apps.js';
import { colourAt, crumbsOf, eventually, MARKUP_PATH, swatchOf, tipOf, useBrowser } from './browser.js';

const { open } = useBrowser();
const name = process.platform === 'win32' ? 'a/b.js' : MARKUP_PATH;
const root = makeTree({ [name]: 'x'.repeat(900_000), 'notes.md': 'x'.repeat(100_000) });
const host = makeTree({ 'host.html': '<!doctype html><meta charset="utf-8"><body><script src="host.js"></script>' });
await build({ entryPoints: [`${import.meta.dirname}/host.js`], bundle: true, outfile: `${host}/host.js` });
const server = await startServer([root], { clientOptions: SHOWS_APPS });
afterAll(server.close);

async function mount(hostContext) {
  const { contents } = await server.client.readResource({ uri: 'ui://treeline/treemap.html' });
  const page = await open(`${host}/host.html`);
  await page.evaluate(([html, context]) => window.mount(html, context), [contents[0].text, hostContext]);
  const tell = (method, params) => page.evaluate(([call, given]) => window.bridge[call](given), [method, params]);
  const call = async (args) => tell('sendToolResult', (await server.call('disks_usage', args)).result);
  const frameHeight = () => page.$eval('iframe', (frame) => frame.clientHeight);
  return { app: page.frames()[1], tell, call, frameHeight };
}

test("shows a call's result as a treemap that zooms, with markup in names as text", async () => {
  const { app, tell, call, frameHeight } = await mount({});
  await eventually(frameHeight).toBe(480);
  await call({ apparent_size: true });
  await eventually(() => crumbsOf(app)).toEqual([root]);
  await app.hover('#map');
  await eventually(async () => (await tipOf(app))[0]).toBe(`${root}/${name}`);
  await app.click('#map');
  await eventually(async () => (await crumbsOf(app))[1]).toBe(name.split('/')[0]);
  expect(await app.title()).toBe(`${root} · Disk usage`);
  expect(await tell('teardownResource', {})).toEqual({});
});

test("follows the host's theme and its limit on height", async () => {
  const { app, tell, call, frameHeight } = await mount({ theme: 'dark', containerDimensions: { maxHeight: 400 } });
  await eventually(frameHeight).toBe(400);
  await call({ apparent_size: true });
  const dark = await swatchOf(app, 'Code');
  await eventually(() => colourAt(app, 0.4, 0.6)).toBe(dark);
  await tell('setHostContext', { theme: 'light', containerDimensions: { maxHeight: 350 } });
  await eventually(frameHeight).toBe(350);
  expect(await swatchOf(app, 'Code')).not.toBe(dark);
  await eventually(() => colourAt(app, 0.4, 0.6)).toBe(await swatchOf(app, 'Code'));
});

test('says why there is no treemap, in a frame of fixed height', async () => {
  const { app, tell, call, frameHeight } = await mount({ containerDimensions: { height: 300 } });
  const message = () => app.textContent('#message');
  await call({ path: 'absent' });
  await eventually(message).toContain('NOT_FOUND');
  await tell('sendToolResult', { content: [] });
  await eventually(message).toContain('no treemap');
  await tell('sendToolCancelled', {});
  await eventually(message).toContain('cancelled');
  expect(await frameHeight()).toBe(300);
});
