import { installedModule, readModule } from "../../runtime/installed.ts";

/** One of the page's libraries, as installed. Its paths start at the folder that its files share. */
export interface Library {
  /** The path of each module that the page imports, by the name that it uses. */
  entries: Map<string, string>;
  /** The source of those modules and of all that they import, by path. */
  files: Map<string, string>;
  /** Whether the page can start without it. */
  lazy: boolean;
}

const PACKAGES = [
  { name: "preact", subpaths: ["", "/hooks", "/jsx-runtime"], lazy: false },
  { name: "marked", subpaths: [""], lazy: false },
  { name: "eventsource-parser", subpaths: [""], lazy: false },
  { name: "sugar-high", subpaths: ["/core", "/lang"], lazy: true },
] as const;

// Never called. JSR learns a package's dependencies from its imports alone.
const _dependencies = () => [
  import("preact"),
  import("marked"),
  import("eventsource-parser"),
  import("sugar-high"),
];

const RELATIVE_IMPORT = /\bfrom\s*["'](\.\.?\/[\w./-]+)["']/g;
const SOURCE_MAP_LINK = /^\/\/# sourceMappingURL=.*$/m;

/** Reads the page's libraries from the installed packages. */
export function readLibraries(): Library[] {
  return PACKAGES.map(({ name, subpaths, lazy }) => {
    const urls = subpaths.map((subpath) => installedModule(name, subpath).href);
    const sources = readWithImports(urls);
    const start = commonFolder([...sources.keys()]).length;
    return {
      entries: new Map(urls.map((url, index) => [name + subpaths[index], url.slice(start)])),
      files: new Map([...sources].map(([url, source]) => [url.slice(start), source])),
      lazy,
    };
  });
}

function readWithImports(urls: string[]): Map<string, string> {
  const sources = new Map<string, string>();
  const wanted = new Set(urls);
  for (const url of wanted) {
    const source = readModule(new URL(url)).replace(SOURCE_MAP_LINK, "");
    sources.set(url, source);
    for (const [, path] of source.matchAll(RELATIVE_IMPORT)) wanted.add(new URL(path!, url).href);
  }
  return sources;
}

function commonFolder(urls: string[]): string {
  let folder = new URL(".", urls[0]);
  while (!urls.every((url) => url.startsWith(folder.href))) folder = new URL("..", folder);
  return folder.href;
}
