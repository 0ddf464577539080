export const APP_TYPE = 'text/html;profile=mcp-app';

/** The client options of a host that shows MCP Apps. */
export const SHOWS_APPS = { capabilities: { extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: [APP_TYPE] } } } };
