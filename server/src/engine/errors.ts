/** A fault in what the user gave us. Its message is shown as it is, with no stack trace. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** Goes by name, because an error loses its class on the way out of a child process. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === 'InputError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
