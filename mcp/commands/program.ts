import type { Program } from "../../runtime/service.ts";

/** The gateway as a process. */
export const PROGRAM: Program = { name: "gatehouse-gateway", defaultPort: 8001 };
