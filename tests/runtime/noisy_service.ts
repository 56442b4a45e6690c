// A service that logs `?lines=N` long lines for each request. With START=held, it starts when
// SIGUSR2 comes.
import process from "node:process";
import { runMain } from "../../runtime/process.ts";
import { loadEnvironment } from "../../runtime/program_environment.ts";
import { runService } from "../../runtime/service.ts";
import { catchSignals } from "../../runtime/signals.ts";

const PROGRAM = { name: "noisy", defaultPort: 0, fetch };

await runMain(() =>
  runService(loadEnvironment(), catchSignals({ reloads: true }), PROGRAM, async ({ log }) => {
    if (process.env.START === "held") {
      await new Promise((resolve) => (process.on("SIGUSR2", resolve), log("info", "held")));
    }
    return {
      fetch(request) {
        const lines = Number(new URL(request.url).searchParams.get("lines"));
        for (let n = 0; n < lines; n++) log("info", "noise", { text: "x".repeat(1000) });
        return new Response("ok");
      },
      reload: () => log("info", "reloaded"),
    };
  })
);
