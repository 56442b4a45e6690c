#!/usr/bin/env -S bun --no-env-file
import { liftFetchLimit } from "../runtime/fetch_limit.ts";
import { loadEnvironment, runMain } from "../runtime/process.ts";
import { serve } from "./commands/serve.ts";

await runMain((args) => {
  liftFetchLimit();
  return serve(args, loadEnvironment());
});
