// A gateway as a Node team would write it: Fastify's proxy, with jose in a hook.
import { readFileSync } from "node:fs";
import process from "node:process";
import proxy from "@fastify/http-proxy";
import Fastify from "fastify";
import { createRemoteJWKSet, jwtVerify } from "jose";

const { key, jwksUri, upstream, issuer, audience, clientId, workspace, path } = JSON.parse(
  readFileSync(process.argv[2], "utf8"),
);
const keys = createRemoteJWKSet(new URL(jwksUri));
const rules = { algorithms: ["RS256"], requiredClaims: ["sub", "exp", "iat"], issuer, audience };

const app = Fastify({ logger: true, disableRequestLogging: true });

app.addHook("onResponse", (request, reply, done) => {
  request.log.info({ status: reply.statusCode, durationMs: reply.elapsedTime }, "request");
  done();
});

app.register(proxy, {
  upstream: new URL(upstream).origin,
  prefix: path,
  rewritePrefix: "/mcp",
  undici: { connections: null },
  async preHandler({ headers }, reply) {
    const token = headers["x-auth-token"]?.replace(/^Bearer /, "");
    const claims = headers["x-gateway-api-key"] === key &&
      await jwtVerify(token, keys, rules).then(({ payload }) => payload, () => undefined);
    const admitted = claims && claims.azp === clientId && claims.gateway_workspace === workspace &&
      claims.scope.split(" ").includes("mcp.invoke");
    if (!admitted) return reply.code(401).send({ error: "unauthorized" });
  },
  replyOptions: {
    rewriteRequestHeaders(_request, { "x-auth-token": token, "x-gateway-api-key": _, ...rest }) {
      return { ...rest, authorization: token };
    },
  },
});

await app.listen({ host: "127.0.0.1", port: Number(process.env.PORT) });
