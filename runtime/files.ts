import type * as FileSystem from "node:fs";

// node:fs is looked up on use, so that a browser bundle of the SDK has no "node:" import to
// resolve.
function fileSystem(): typeof FileSystem {
  return process.getBuiltinModule("node:fs");
}

/** Reads a UTF-8 file, without its byte order mark. Bytes that are not UTF-8 are an error. */
export function readTextFile(path: string): string {
  return new TextDecoder("utf-8", { fatal: true }).decode(fileSystem().readFileSync(path));
}

/** The size of a file in bytes, or `undefined` when nothing is at `path`. */
export function fileSize(path: string): number | undefined {
  return fileSystem().statSync(path, { throwIfNoEntry: false })?.size;
}

/** Tells a file from any other that takes its name later; `undefined` when nothing is at `path`. */
export function fileIdentity(path: string): string | undefined {
  const found = fileSystem().statSync(path, { throwIfNoEntry: false });
  return found && `${found.dev}:${found.ino}`;
}

/** Whether this process may write to `path`, or, if nothing is there, create it with its folders. */
export function mayWrite(path: string): boolean {
  try {
    fileSystem().accessSync(path, fileSystem().constants.W_OK);
    return true;
  } catch (error) {
    return (error as { code?: string }).code === "ENOENT" && mayWrite(siblingPath(path, "."));
  }
}

/** Creates a file that only its owner can read, with its folders. Never replaces a file. */
export function createPrivateFile(path: string, text: string): void {
  fileSystem().mkdirSync(siblingPath(path, "."), { recursive: true, mode: 0o700 });
  fileSystem().writeFileSync(path, text, { mode: 0o600, flag: "wx" });
}

/** Gives a file another name, in one step. */
export function moveFile(from: string, to: string): void {
  fileSystem().renameSync(from, to);
}

/** Removes a file, if it is there. */
export function removeFile(path: string): void {
  fileSystem().rmSync(path, { force: true });
}

/** Removes a folder with all that it holds, even while another thread adds to it. */
export function removeFolder(path: string): void {
  fileSystem().rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

/** The absolute path of `name` in the folder that holds `path`. */
export function siblingPath(path: string, name: string): string {
  return process.getBuiltinModule("node:path").resolve(path, "..", name);
}

/** `path`, from the root of the file system. */
export function absolutePath(path: string): string {
  return process.getBuiltinModule("node:path").resolve(path);
}
