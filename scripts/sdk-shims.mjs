export { default as process } from 'node:process';

export class DefaultJsonSchemaValidator {
  getValidator() {
    throw new Error('Treeline is built without a JSON Schema validator.');
  }
}
