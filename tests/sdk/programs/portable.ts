// Uses both kinds of credential with nothing but options: no file, variable or runtime API.
import { Content, ManagementClient, Scanner } from "../../../sdk/mod.ts";

export async function useBoth(url) {
  const scanner = new Scanner({ apiKey: "portable", apiEndpoint: url });
  const { action } = await scanner.syncScan({ profile_name: "p" }, new Content({ prompt: "é" }));
  const account = { clientId: "i", clientSecret: "s", tsgId: "1", tokenEndpoint: `${url}/token` };
  const { topics } = new ManagementClient({ ...account, apiEndpoint: url });
  return `${action} ${(await Array.fromAsync(topics.list())).length}`;
}

if (import.meta.main) useBoth(Deno.args[0]).then(console.log);
