// Bundles the web page and its libraries into the one module that the server imports, and lists
// those libraries' licences. With --check, writes nothing and fails when either file is stale.
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Metafile, stop } from "esbuild";
import { listLicenses, readText } from "./licenses.ts";

const WEB = fileURLToPath(new URL("../server/web/", import.meta.url));
const CLIENT = join(WEB, "client");

/** The name of the file that `source` was compiled into, then those of all it imports at once. */
function filesLoadedWith(source: string, { outputs }: Metafile): string[] {
  const paths = new Set(
    Object.keys(outputs).filter((path) => outputs[path]!.entryPoint === source),
  );
  for (const path of paths) {
    for (const imported of outputs[path]!.imports) {
      if (imported.kind === "import-statement") paths.add(imported.path);
    }
  }
  return [...paths].map((path) => basename(path));
}

const { outputFiles, metafile } = await build({
  absWorkingDir: CLIENT,
  entryPoints: ["main.tsx", "styles/main.css", "icon.svg"],
  loader: { ".svg": "copy", ".woff2": "file" },
  alias: { entities: "./markdown/syntax/entities.ts" },
  bundle: true,
  // What the page imports with `import()` becomes a file of its own, fetched on first use.
  splitting: true,
  outdir: "assets",
  entryNames: "[name]-[hash]",
  format: "esm",
  target: "es2023",
  jsx: "automatic",
  jsxImportSource: "preact",
  minify: true,
  metafile: true,
  write: false,
});
await stop();

const assets = Object.fromEntries(
  outputFiles.map((
    { path, text, contents },
  ) => [basename(path), path.endsWith(".woff2") ? contents.toBase64() : text]),
);
const licenses = listLicenses(
  "Gatehouse's web page includes these libraries.",
  Object.keys(metafile.inputs),
  CLIENT,
);
const compiled = `// deno-fmt-ignore-file
// Generated from client/ by scripts/build_page.ts. Do not edit.

/** Scripts, styles, the icon and a font in base64, by file name. A name changes with the content. */
export const ASSETS: Record<string, string> = ${JSON.stringify(assets, null, 2)};

/** The script that starts the page, then those that it cannot start without. */
export const SCRIPTS: string[] = ${JSON.stringify(filesLoadedWith("main.tsx", metafile))};

/** The name of the style sheet. */
export const STYLES: string = "${filesLoadedWith("styles/main.css", metafile)[0]}";

/** The name of the icon. */
export const ICON: string = "${Object.keys(assets).find((name) => name.endsWith(".svg"))}";

/** The text of LICENSES.txt, since a package that is loaded by URL cannot read its own files. */
export const LICENSES: string = ${JSON.stringify(licenses)};
`;

for (const [name, text] of Object.entries({ "compiled.ts": compiled, "LICENSES.txt": licenses })) {
  if (!Deno.args.includes("--check")) {
    writeFileSync(join(WEB, name), text);
  } else if (readText(join(WEB, name)) !== text) {
    console.error(`server/web/${name} is stale: run \`deno task build:page\` and commit it`);
    Deno.exit(1);
  }
}
