// Runs installers and installed programs, as a user types them.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { assertEquals } from "@std/assert";
import { until } from "../support/process.ts";

// What an installer needs to reach npm, and none of the developer's own settings.
const INHERITED =
  /^(PATH|HOME|TMPDIR|SSL_CERT_\w+|NODE_EXTRA_CA_CERTS|\w+_PROXY|NPM_CONFIG_REGISTRY)$/i;

const BASE_ENVIRONMENT = {
  ...Object.fromEntries(
    Object.entries(Deno.env.toObject()).filter(([name]) => INHERITED.test(name)),
  ),
  NO_COLOR: "1",
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
  // Nothing listens here, so that no command can fall back on the real JSR.
  JSR_URL: "http://127.0.0.1:1",
};

/** A command that never ends fails its test after this long. */
const LONGEST_MS = 300_000;

/** The output of a command that succeeds with one line. */
export const printed = (line) => ({ code: 0, stdout: `${line}\n`, stderr: "" });

/** A shell in the folder `cwd`, with `env` exported. A command is an array of words. */
export function createShell(cwd, env = {}) {
  function launch([program, ...args], input = "") {
    const child = spawn(program, args, {
      cwd,
      env: { ...BASE_ENVIRONMENT, ...env },
      timeout: LONGEST_MS,
    });
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => output.stdout += text);
    child.stderr.setEncoding("utf8").on("data", (text) => output.stderr += text);
    child.stdin.on("error", () => {}).end(input);
    const exited = once(child, "close").then(([code]) => output.code = code);
    return { pid: child.pid, output, exited };
  }

  return {
    /** This shell, with more variables. */
    with: (more) => createShell(cwd, { ...env, ...more }),
    write: (name, text) => Deno.writeTextFileSync(`${cwd}/${name}`, text),
    read: (name) => Deno.readTextFileSync(`${cwd}/${name}`),
    /** Runs a command that has to succeed, and gives its output. */
    async run(command, input) {
      const { output, exited } = launch(command, input);
      assertEquals(await exited, 0, `${command.join(" ")}\n${output.stdout}${output.stderr}`);
      return output;
    },
    /** Runs a command that has to fail, and gives its standard error. */
    async fail(command) {
      const { output, exited } = launch(command);
      assertEquals(await exited, 1, `${command.join(" ")}\n${output.stdout}${output.stderr}`);
      return output.stderr;
    },
    /** Starts a server, and waits until it listens. `stop` sends SIGTERM, and gives its output. */
    async serve(command) {
      const { pid, output, exited } = launch(command);
      const running = () => !("code" in output);
      async function stop() {
        if (running()) Deno.kill(pid, "SIGTERM");
        await exited;
        return output;
      }
      const address = () => /"url":"(.+?)"/.exec(output.stdout)?.[1];
      await until(() => address() || !running(), "a server to listen", 60_000).catch(stop);
      if (!address()) throw new Error(`${command.join(" ")} did not start: ${output.stderr}`);
      const logged = (message) =>
        until(() => output.stdout.includes(`"message":"${message}"`), `"${message}" in the log`);
      const metricsUrl = /"metricsUrl":"(.+?)"/.exec(output.stdout)?.[1];
      return { pid, url: address(), metricsUrl, logged, stop, [Symbol.asyncDispose]: stop };
    },
  };
}
