import manifest from "../package.json" with { type: "json" };

/** The `file:` URL of a module of one of this package's dependencies, such as `preact/hooks`. */
export function installedModule(name: keyof typeof manifest.dependencies, subpath = ""): URL {
  // Loaded by URL from JSR, the package has no bare names left: publishing rewrites them in
  // imports, but not in the argument of `import.meta.resolve`.
  const root = import.meta.url.startsWith("file:")
    ? name
    : `npm:${name}@${manifest.dependencies[name]}`;
  return new URL(import.meta.resolve(root + subpath));
}

/** The source text of an installed module. */
export function readModule(url: URL): string {
  return process.getBuiltinModule("node:fs").readFileSync(url, "utf8");
}
