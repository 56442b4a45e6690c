import { createPrivateFile, removeFile, siblingPath } from "../../runtime/files.ts";
import type { Log } from "../../runtime/log.ts";
import type { Database } from "../store/database.ts";
import { eraseUser } from "../store/erasure.ts";
import { hasUsers, insertLocalUser } from "../store/users.ts";
import { hashPassword } from "./passwords.ts";
import { randomToken } from "./tokens.ts";

/** On a database without users, creates `admin` and puts its random password in a private file. */
export async function createFirstAdmin(database: Database, log: Log): Promise<void> {
  if (await hasUsers(database)) return;
  const password = randomToken(18);
  const admin = await insertLocalUser(database, {
    username: "admin",
    passwordHash: await hashPassword(password),
    isAdmin: true,
    isServiceAccount: false,
  });
  // Another replica was quicker, and has written the file.
  if (!admin) return;

  const passwordFile = siblingPath(database.path ?? "data/chat.db", "admin-password");
  try {
    removeFile(passwordFile);
    createPrivateFile(passwordFile, `${password}\n`);
  } catch (cause) {
    await eraseUser(database, admin.id);
    throw new Error(`Cannot write ${passwordFile}: add a user with the "user add" command`, {
      cause,
    });
  }
  log("info", "created the user admin", { passwordFile });
}
