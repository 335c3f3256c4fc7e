import * as attack from './attack';
import * as audit from './audit';
import * as collect from './collect';
import * as count from './count';
import * as extract from './extract';
import * as evaluate from './evaluate';
import * as model from './model';
import * as pieces from './pieces';
import * as poison from './poison';
import * as predict from './predict';
import * as ranking from './ranking';
import * as repair from './repair';
import * as rewrite from './rewrite';
import * as suggest from './suggest';

/** All that the child process offers. Arguments and results are plain data. */
export const tasks = {
  ...attack,
  ...audit,
  ...collect,
  ...count,
  ...extract,
  ...model,
  ...predict,
  ...evaluate,
  ...pieces,
  ...poison,
  ...ranking,
  ...repair,
  ...rewrite,
  ...suggest,
};
export type Tasks = typeof tasks;
