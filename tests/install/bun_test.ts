import { addAndDoTheJob, createMachine } from "./bun.ts";
import { doTheJob } from "./job.ts";
import { useTheLibraries } from "./libraries.ts";
import { copyCheckout } from "./source.ts";

Deno.test("Bun runs the package from a git URL", async (t) => {
  using source = await copyCheckout();
  await addAndDoTheJob(t, `git+file://${source.path}`);
});

Deno.test("Bun runs a fresh clone", async (t) => {
  using source = await copyCheckout();
  using machine = createMachine();
  const { shell } = machine;
  await shell.run(["git", "clone", source.path, "."]);
  await shell.run(["bun", "install"]);
  const [chat, gateway] = ["server", "mcp"].map((part) => ["bun", "run", `${part}/main.ts`]);
  await useTheLibraries(t, { shell, runScript: ["bun", "run"] });
  await doTheJob(t, { shell, chat, gateway });
});
