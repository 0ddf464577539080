// A host page: the MCP Apps SDK's own bridge, with the App in a sandboxed frame.
import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

window.mount = async (html, hostContext) => {
  const frame = document.createElement('iframe');
  frame.sandbox = 'allow-scripts';
  frame.style = 'width: 720px; height: 300px; border: 0';
  document.body.append(frame);
  const bridge = new AppBridge(null, { name: 'host', version: '0' }, {}, { hostContext });
  bridge.onerror = (error) => console.error(error.message);
  bridge.onsizechange = ({ height }) => {
    frame.style.height = `${height}px`;
  };
  const initialized = new Promise((resolve) => {
    bridge.oninitialized = resolve;
  });
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await initialized;
  await bridge.sendToolInput({ arguments: {} });
  window.bridge = bridge;
};
