// Portkey's own server. It has no setting for its address, and would listen on every interface.
import { Server } from "node:http";
import process from "node:process";

const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, Number(process.env.PORT), "127.0.0.1");
};
process.argv.push("--headless");
await import("@portkey-ai/gateway/build/start-server.js");
