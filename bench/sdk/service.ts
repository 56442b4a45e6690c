// The least that answers a scan, a token request and a list, so that the clients' cost shows.
import { serve } from "../../runtime/serve.ts";

const ID = "0b0e7a52-5f0c-4a39-9d5e-3c1f6f1f2a10";

const REPLIES: Record<string, string> = {
  "/v1/scan/sync/request": JSON.stringify({
    scan_id: ID,
    report_id: `R${ID}`,
    category: "benign",
    action: "allow",
    timeout: false,
    error: false,
    errors: [],
    prompt_detected: {
      dlp: false,
      injection: false,
      url_cats: false,
      toxic_content: false,
    },
  }),
  "/token": JSON.stringify({
    access_token: "benchmark",
    token_type: "Bearer",
    expires_in: 900,
  }),
  "/v1/security-groups": JSON.stringify({
    pagination: { total_items: 100 },
    security_groups: Array.from({ length: 100 }, (_, i) => ({
      uuid: ID,
      tsg_id: "1",
      name: `Group ${i}`,
      description: "The models that may go to production.",
      source_type: "S3",
      state: "ACTIVE",
      is_tombstone: false,
      created_at: "2026-01-01T00:00:00Z",
      updated_at: "2026-01-01T00:00:00Z",
    })),
  }),
};

const { url } = serve(async (request) => {
  await request.arrayBuffer();
  const reply = REPLIES[new URL(request.url).pathname];
  const headers = { "content-type": "application/json" };
  return new Response(reply, { status: reply ? 200 : 404, headers });
}, { host: "127.0.0.1", port: 0 });

console.log(url);
