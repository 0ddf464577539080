import { ResourceNotFoundError, type Server } from '@modelcontextprotocol/server';
import { APP_URI } from '../treemap/data.js';
import { appPage } from '../treemap/page.js';

const TREEMAP = {
  uri: APP_URI,
  mimeType: 'text/html;profile=mcp-app',
  // It names no domains, so a host lets it reach none.
  _meta: { ui: { prefersBorder: true } },
};

/** The one resource is the MCP App. The server reads it, because an engine's account may be unable to. */
export function addResources(server: Server): void {
  server.setRequestHandler('resources/list', () => ({
    resources: [{ ...TREEMAP, name: 'treemap', title: 'Disk usage treemap' }],
  }));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/read', async ({ params }) => {
    if (params.uri !== APP_URI) throw new ResourceNotFoundError(params.uri, `The only resource is ${APP_URI}.`);
    return { contents: [{ ...TREEMAP, text: await appPage() }] };
  });
}
