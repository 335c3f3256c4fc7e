import { setFlagsFromString } from 'node:v8';
import { expose } from 'comlink';
import { endpointOf } from './endpoint';
import { tasks } from './tasks';

// Every child compiles the same hot code for itself. With less inlining that takes a second less, and runs as fast.
setFlagsFromString('--max-inlined-bytecode-size-cumulative=100');

// Without its parent the child has no use, and exiting normally during a run would abort with a core dump.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

expose(tasks, endpointOf(process as Required<NodeJS.Process>));
