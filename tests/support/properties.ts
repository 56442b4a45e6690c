// The seed of every test that draws at random: fresh on a developer's machine, so that each run
// tries new cases, and fixed in CI, so that a change fails only for what it has changed.
import fc from "fast-check";

/** The seed that these settings call for. `TEST_SEED` replays a run. */
export function chooseSeed({ TEST_SEED, CI }) {
  if (!TEST_SEED) return CI ? 1 : Math.floor(Math.random() * 1e9);
  if (!/^\s*\d{1,9}\s*$/.test(TEST_SEED)) {
    throw new Error(`TEST_SEED must be a whole number of up to 9 digits, not "${TEST_SEED}"`);
  }
  return Number(TEST_SEED);
}

export const SEED = chooseSeed(Deno.env.toObject());

/** What a failure says, so that it can be seen again. */
export const REPLAY = `Replay with TEST_SEED=${SEED}`;

/** `fc.assert` with this run's seed. A failure says how to replay it. */
export function checkProperty(property, options = {}) {
  const reporter = (run) => {
    if (!run.failed) return;
    const message = `${REPLAY}\n${fc.defaultReportMessage(run)}`;
    throw new Error(message, { cause: run.errorInstance });
  };
  return fc.assert(property, { ...options, seed: SEED, reporter });
}
