// Compiles the chat server and the gateway into one file each, for the system that this runs on,
// and lists the licences of what each holds. It runs on Bun. Its argument is the folder to fill.
import { globSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import type { Metafile, Plugin } from "esbuild";
import { listLicenses, readText } from "./licenses.ts";

declare const Bun: {
  version: string;
  build(options: Record<string, unknown>): Promise<{ metafile: Metafile }>;
};

const ROOT = fileURLToPath(new URL("../", import.meta.url));
const OUTPUT = resolve(process.argv[2] ?? join(ROOT, "dist"));

const RUNTIME_NOTICE =
  `The executable holds Bun ${Bun.version} (MIT), unchanged. Bun links JavaScriptCore
(LGPL 2), TinyCC (LGPL 2.1) and other libraries. Their licences and sources, and the steps to link
Bun with changed ones, are at https://github.com/oven-sh/bun/blob/bun-v${Bun.version}/LICENSE.md.
To put Gatehouse on a Bun of your own, run scripts/build_executables.ts with that Bun.
`;

const INNER_NOTICE =
  `unpdf holds PDF.js, copyright Mozilla Foundation, under the Apache License 2.0, whose text is
above. libsql's native module holds libSQL (MIT), SQLite (public domain) and the Rust libraries that
Cargo.lock lists at https://github.com/tursodatabase/libsql-js.
`;

/** The modules that a worker imports by their own URL: see runtime/worker.ts. */
function findWorkerModules(): string[] {
  return globSync("{runtime,server}/**/*.ts", { cwd: ROOT })
    .map((path) => join(ROOT, path))
    .filter((path) => /\bimport\.meta\.url\b(?!`)/.test(readText(path)));
}

/**
 * Gives each of `modules` the URL of its own entry point. Its `import.meta.url` would otherwise name
 * the chunk that its code was moved into, which does not export the same names.
 */
function keepOwnUrls(modules: string[]): Plugin {
  return {
    name: "keep own URLs",
    setup(build) {
      const filter = new RegExp(`^(${modules.map(RegExp.escape).join("|")})$`);
      build.onLoad({ filter }, ({ path }) => {
        const entry = JSON.stringify(relative(ROOT, path).replace(/\.ts$/, ".js"));
        const url = `new URL(${entry}, Bun.pathToFileURL(Bun.main)).href`;
        return { loader: "ts", contents: readText(path).replaceAll("import.meta.url", url) };
      });
    },
  };
}

/** libsql works out its native module's name as it runs. This names the one that it picks here. */
const embedLibsql: Plugin = {
  name: "embed libsql",
  setup(build) {
    build.onLoad({ filter: /node_modules.libsql.index\.js$/ }, ({ path }) => {
      const require = createRequire(path);
      require(path);
      const native = Object.keys(require.cache).find((file) => /@libsql.+\.node$/.test(file));
      const [before, after] = readText(path).split("= requireNative();");
      if (!native || !after) throw new Error("libsql loads its native module in a new way");
      return { loader: "js", contents: `${before}= require(${JSON.stringify(native)});${after}` };
    });
  },
};

interface Program {
  name: string;
  main: string;
  workerModules: string[];
  /** For code that was bundled before it came here, whose packages the build cannot see. */
  notices: string[];
}

async function compile({ name, main, workerModules, notices }: Program): Promise<void> {
  const outfile = join(OUTPUT, name);
  const { metafile } = await Bun.build({
    root: ROOT,
    entrypoints: [join(ROOT, main), ...workerModules],
    plugins: [embedLibsql, keepOwnUrls(workerModules)],
    format: "esm",
    // What is imported with `import()` stays a module of its own, loaded on first use.
    splitting: true,
    bytecode: true,
    // unpdf would look in and above the working folder for a package of fonts.
    define: { "import.meta.resolve": "undefined" },
    metafile: true,
    compile: {
      outfile,
      // A bunfig.toml in the working folder could name code to run. Gatehouse reads .env itself.
      autoloadBunfig: false,
      autoloadDotenv: false,
      execArgv: ["--no-env-file"],
    },
  });
  const paths = Object.keys(metafile.inputs);
  const libraries = listLicenses(`${name} includes these libraries.`, paths, process.cwd());
  const sections = [readText(join(ROOT, "LICENSE")), RUNTIME_NOTICE, libraries, ...notices];
  writeFileSync(`${outfile}.LICENSES.txt`, sections.join(`\n${"=".repeat(80)}\n\n`));
  console.log(outfile);
}

await compile({
  name: "gatehouse",
  main: "server/main.ts",
  workerModules: findWorkerModules(),
  notices: [INNER_NOTICE, readText(join(ROOT, "server/web/LICENSES.txt"))],
});
await compile({ name: "gatehouse-gateway", main: "mcp/main.ts", workerModules: [], notices: [] });
