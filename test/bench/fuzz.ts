/** Runs 100,000 mutated sources and 1,000 mutated manifests and data files, and fails on any crash. */
import { fuzzFiles, fuzzSources } from '../support/fuzz';

async function main() {
  for (const [fuzz, count] of [
    [fuzzFiles, 1000],
    [fuzzSources, 100_000],
  ] as const) {
    const { faults, slowest } = await fuzz(count);
    console.log(`${fuzz.name}: ${count} inputs, ${faults.length} faults, the slowest in ${slowest.toFixed(0)} ms`);
    for (const fault of new Map(faults.map((it) => [it.error.split('\n')[1], it])).values()) console.log(fault);
    if (faults.length > 0) process.exitCode = 1;
  }
}

void main();
