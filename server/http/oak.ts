import type * as Oak from "@oak/oak";

/** Loads Oak. Its npm build warns, as it loads, about a `send()` that this server never uses. */
export async function loadOak(): Promise<typeof Oak> {
  const { warn } = console;
  console.warn = (...args) => String(args[0]).startsWith("oak send()") || warn(...args);
  try {
    return await import("@oak/oak");
  } finally {
    console.warn = warn;
  }
}
