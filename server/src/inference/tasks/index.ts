import * as model from './model';

/** All that the child process offers. Arguments and results are plain data. */
export const tasks = { ...model };
export type Tasks = typeof tasks;
