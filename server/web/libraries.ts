import { installedModule, readModule } from "../../runtime/installed.ts";

/** One of the page's libraries, as installed. */
export interface Library {
  /** The name that the page imports it by. */
  specifier: string;
  /** The file name of its entry module. */
  entry: string;
  /** The source of the entry and of the modules beside it that it imports, by file name. */
  files: Map<string, string>;
}

const MODULES: Parameters<typeof installedModule>[] = [
  ["preact"],
  ["preact", "/hooks"],
  ["preact", "/jsx-runtime"],
  ["marked"],
  ["eventsource-parser"],
];

// Never called. JSR learns a package's dependencies from its imports alone.
const _dependencies = () => [import("preact"), import("marked"), import("eventsource-parser")];

const SIBLING_IMPORT = /\bfrom\s*["']\.\/([\w.-]+)["']/g;
const SOURCE_MAP_LINK = /^\/\/# sourceMappingURL=.*$/m;

/** Reads the page's libraries from the installed packages. */
export function readLibraries(): Library[] {
  return MODULES.map(([name, subpath = ""]) => {
    const url = installedModule(name, subpath);
    const entry = url.pathname.slice(url.pathname.lastIndexOf("/") + 1);
    const files = new Map<string, string>();
    const wanted = new Set([entry]);
    for (const file of wanted) {
      const source = readModule(new URL(file, url)).replace(SOURCE_MAP_LINK, "");
      files.set(file, source);
      for (const [, sibling] of source.matchAll(SIBLING_IMPORT)) wanted.add(sibling!);
    }
    return { specifier: name + subpath, entry, files };
  });
}
