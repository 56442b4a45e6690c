// The part of `@std/assert` that the tests use, over `node:assert`, so that npm is the only
// registry they need. Names and signatures are those of `jsr:@std/assert`.
import node from "node:assert/strict";

export function assert(value: unknown, message?: string): asserts value {
  node.ok(value, message);
}

export const assertEquals = node.deepEqual;
export const assertNotEquals = node.notDeepEqual;
export const assertStrictEquals = node.equal;
export const assertMatch = node.match;
export const assertNotMatch = node.doesNotMatch;

export function assertStringIncludes(actual: string, expected: string, message?: string) {
  node.ok(actual.includes(expected), message ?? `"${actual}" does not contain "${expected}"`);
}

export function assertInstanceOf(actual, type, message?: string) {
  node.ok(actual instanceof type, message ?? `${actual} is not a ${type.name}`);
}

export function assertThrows(action, type = Error, messageIncludes = "") {
  try {
    action();
  } catch (error) {
    assertInstanceOf(error, type);
    assertStringIncludes(error.message, messageIncludes);
    return error;
  }
  node.fail("Expected an error");
}

export function assertRejects(action, type = Error, messageIncludes = "") {
  return action().then(
    () => node.fail("Expected a rejection"),
    (error) =>
      assertThrows(
        () => {
          throw error;
        },
        type,
        messageIncludes,
      ),
  );
}
