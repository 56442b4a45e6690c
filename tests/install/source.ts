// What is installed: the checkout as it stands, uncommitted changes included.
import { cpSync, existsSync } from "node:fs";
import { assertEquals } from "@std/assert";
import { ROOT, temporaryFolder } from "../support/process.ts";
import { createShell } from "./commands.ts";

/** A git repository outside the checkout, whose one commit holds the checkout's files. */
export async function copyCheckout() {
  const folder = temporaryFolder();
  const listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const { stdout } = await createShell(ROOT).run(listing);
  for (const path of stdout.split("\0")) {
    if (path && existsSync(ROOT + path)) cpSync(ROOT + path, `${folder.path}/${path}`);
  }
  const shell = createShell(folder.path, { GIT_CONFIG_GLOBAL: "/dev/null" });
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  await shell.run(["git", "init"]);
  await shell.run(["git", "add", "."]);
  await shell.run(["git", ...author, "commit", "--message=Copy the checkout"]);
  return { ...folder, shell };
}

const PRODUCT =
  /^(lib\/(mod|(mcp|runtime|sdk|server)\/.+)\.(js|d\.ts)|(mcp|runtime|sdk|server)\/.+\.ts|server\/web\/client\/.+|mod\.ts|((lib\/)?deno|package|gatehouse\.schema)\.json|(lib\/)?server\/web\/LICENSES\.txt|\w+\.md|LICENSE)$/;

/** Fails unless these paths of a package are code, manifests and notices, and nothing else. */
export function assertOnlyProduct(paths) {
  assertEquals(paths.filter((path) => !PRODUCT.test(path) || /_(test|bench)\.ts$/.test(path)), []);
  assertEquals(["LICENSE", "README.md"].filter((path) => !paths.includes(path)), []);
}
