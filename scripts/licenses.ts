// Lists the licences of the packages that a bundle holds code of.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** A file's text, with the same line endings on every system. */
export const readText = (path: string) => readFileSync(path, "utf8").replaceAll("\r\n", "\n");

/** `heading`, then the licence of each package that one of `paths`, from `base`, belongs to. */
export function listLicenses(heading: string, paths: string[], base: string): string {
  const folders = paths.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const entries = [...new Set(folders)].map((folder) => describeLicense(resolve(base, folder)));
  return [heading, ...entries.sort()].join(`\n\n${"-".repeat(80)}\n\n`) + "\n";
}

function describeLicense(folder: string): string {
  const { name, version, license } = JSON.parse(readText(join(folder, "package.json")));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file)).sort();
  const terms = files.map((file) => readText(join(folder, file)).trim()).join("\n\n") ||
    `Its package names this licence, and has no copy of it: https://spdx.org/licenses/${license}`;
  return `${name} ${version} (${license}), https://www.npmjs.com/package/${name}\n\n${terms}`;
}
