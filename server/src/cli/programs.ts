/** On Windows, Python's installers make no `python3`, and that name opens the Microsoft Store. */
export const PYTHON_PROGRAM = process.platform === 'win32' ? 'python' : 'python3';
