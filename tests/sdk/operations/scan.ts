import { Content } from "../../../sdk/mod.ts";
import { A, ALLOWED, B, PROFILE } from "../service.ts";

const toolEvent = {
  metadata: { ecosystem: "mcp", method: "tools/call", server_name: "files" },
  input: "{}",
};
const content = new Content({
  prompt: "p",
  response: "r",
  context: "c",
  codePrompt: "cp",
  codeResponse: "cr",
  toolEvent,
});
const metadata = { app_user: "ada", agent_meta: { agent_id: "7" } };
const batch = [{
  req_id: 0,
  scan_req: { ai_profile: { profile_id: A }, contents: [{ prompt: "p" }] },
}];

export default {
  syncScan: [
    [PROFILE, content, { trId: "t", sessionId: "s", metadata }],
    "POST /v1/scan/sync/request",
    {
      body: {
        ai_profile: PROFILE,
        contents: [{
          prompt: "p",
          response: "r",
          context: "c",
          code_prompt: "cp",
          code_response: "cr",
          tool_event: toolEvent,
        }],
        tr_id: "t",
        session_id: "s",
        metadata,
      },
      reply: {
        ...ALLOWED,
        category: "newly-invented",
        errors: null,
        prompt_detected: { new: true },
      },
    },
  ],
  asyncScan: [[batch], "POST /v1/scan/async/request", {
    body: batch,
    reply: { scan_id: A, received: "now" },
  }],
  queryByScanIds: [[[A, B]], `GET /v1/scan/results?scan_ids=${A}%2C${B}`, {
    reply: [{ scan_id: B, status: "pending", result: null }, { scan_id: A, result: ALLOWED }],
  }],
  queryByReportIds: [[[`R${A}`, `R${B}`]], `GET /v1/scan/reports?report_ids=R${A}%2CR${B}`, {
    reply: [{ report_id: `R${A}` }],
  }],
};
