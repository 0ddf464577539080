// The tool commands alone. Without the server, their bundle loads in a third of the time.
import { addToolCommands, start } from './start.js';

start(process.argv.slice(2), addToolCommands);
