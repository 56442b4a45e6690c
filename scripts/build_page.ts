// Compiles the web page's source into the one module that the server imports.
// With --check, writes nothing and fails when that module is stale.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build, stop } from "esbuild";

const WEB = new URL("../server/web/", import.meta.url);
const TARGET = new URL("compiled.ts", WEB);

async function compile(entry: string): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: fileURLToPath(new URL("client/", WEB)),
    entryPoints: [entry],
    bundle: true,
    // The server sends libraries from the installed packages, so none is copied in here.
    packages: "external",
    format: "esm",
    target: "es2023",
    jsx: "automatic",
    jsxImportSource: "preact",
    minify: true,
    write: false,
  });
  return JSON.stringify(outputFiles.map((file) => file.text).join(""));
}

const generated = `// deno-fmt-ignore-file
// Generated from client/ by scripts/build_page.ts. Do not edit.

/** The page's own script. */
export const SCRIPT: string = ${await compile("main.tsx")};

/** The page's style sheet. */
export const STYLES: string = ${await compile("styles/main.css")};

/** The page's icon, as SVG. */
export const ICON: string = ${
  JSON.stringify(readFileSync(new URL("client/icon.svg", WEB), "utf8").replace(/\s+/g, " "))
};
`;
await stop();

if (!Deno.args.includes("--check")) {
  writeFileSync(TARGET, generated);
} else if (readFileSync(TARGET, "utf8").replaceAll("\r\n", "\n") !== generated) {
  console.error("server/web/compiled.ts is stale: run `deno task build:page` and commit it");
  Deno.exit(1);
}
