import { assertEquals } from "@std/assert";
import { inferenceSettings } from "../../demo/inference_settings.ts";

Deno.test("the demo passes on every setting of the caller's backend, and no other", () => {
  const backend = { INFERENCE_BASE_URL: "http://127.0.0.1:1/v1", INFERENCE_STALL_SECONDS: "600" };
  const env = { ...backend, DATABASE_URL: "file:real.db" };
  assertEquals(inferenceSettings((name) => env[name]), backend);
});
