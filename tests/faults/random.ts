/** Numbers that a seed decides (Mulberry32). */
export function createRandom(seed) {
  function fraction() {
    seed = seed + 0x6d2b79f5 | 0;
    let mixed = Math.imul(seed ^ seed >>> 15, seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ mixed >>> 7, mixed | 61);
    return ((mixed ^ mixed >>> 14) >>> 0) / 2 ** 32;
  }
  const between = (low, high) => low + Math.floor(fraction() * (high - low + 1));
  return {
    between,
    chance: (probability) => fraction() < probability,
    pick: (items) => items[between(0, items.length - 1)],
    /** A sequence of its own, so that concurrent users do not depend on each other's timing. */
    fork: () => createRandom(between(0, 2 ** 31)),
  };
}
