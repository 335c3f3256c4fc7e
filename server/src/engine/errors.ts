/** A fault in what the user gave us. Its message is shown as it is, with no stack trace. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** Goes by name, because an error loses its class on the way out of a child process. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === 'InputError';
}

/**
 * A loaded model gave no usable answer: it stopped with an error, crashed, or gave numbers that mean nothing. This is
 * never a reason to skip a row, since figures over the rest would hide that the model doesn't work.
 */
export class ModelError extends Error {
  override readonly name = 'ModelError';

  constructor(reason: string) {
    super(`The model failed: ${reason}`);
  }
}

export function isModelError(error: unknown): error is ModelError {
  return error instanceof Error && error.name === 'ModelError';
}

/** Whether its message is written for the user. Any other error is a bug of ours. */
export function isExplained(error: unknown): error is InputError | ModelError {
  return isInputError(error) || isModelError(error);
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
