// Prints the secret KEY as a program reads it or, given "-", standard input.
import { loadEnvironment, readStandardInput, runMain } from "../../runtime/process.ts";
import { readSecret } from "../../runtime/settings.ts";

await runMain(async ([source]) => {
  console.log(source === "-" ? await readStandardInput() : readSecret(loadEnvironment(), "KEY"));
});
