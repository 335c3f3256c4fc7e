import * as count from './count';
import * as model from './model';
import * as suggest from './suggest';

/** All that the child process offers. Arguments and results are plain data. */
export const tasks = { ...count, ...model, ...suggest };
export type Tasks = typeof tasks;
