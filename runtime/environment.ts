/** Looks up one environment variable. */
export type Environment = (name: string) => string | undefined;

/** The process's own variables. Where there are none, or Deno may not read them, all are unset. */
export function processEnvironment(name: string): string | undefined {
  if (typeof Deno === "undefined") return globalThis.process?.env[name];
  const { state } = Deno.permissions.querySync({ name: "env", variable: name });
  return state === "granted" ? Deno.env.get(name) : undefined;
}
