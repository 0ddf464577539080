// commander loads this at once, with the streams and sockets behind it, for a feature that Treeline does not use.
module.exports = new Proxy({}, { get: (_, name) => require('node:child_process')[name] });
