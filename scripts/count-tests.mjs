// Prints the passed and failed counts in a Vitest JSON report. A file that fails outside its tests counts as one.
import { readFileSync } from 'node:fs';

const { numPassedTests, numFailedTests, testResults } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const isFailed = ({ status }) => status === 'failed';
const broken = testResults.filter((file) => isFailed(file) && !file.assertionResults.some(isFailed));
console.log(`${numPassedTests} ${numFailedTests + broken.length}`);
