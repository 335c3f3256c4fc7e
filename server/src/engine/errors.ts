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

/** Undefined in place of an InputError, such as that for a text past the limits. */
export function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  }
}
