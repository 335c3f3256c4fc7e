import { expose } from 'comlink';
import { endpointOf } from './endpoint';
import { tasks } from './tasks';

// Without its parent the child has no use, and exiting normally during a run would abort with a core dump.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

expose(tasks, endpointOf(process as Required<NodeJS.Process>));
