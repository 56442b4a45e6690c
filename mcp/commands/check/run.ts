import { decodeProtectedHeader } from "jose";
import type { Environment } from "../../../runtime/environment.ts";
import { writeStandardOutput } from "../../../runtime/process.ts";
import { valuesOf } from "../../claims.ts";
import { routeName } from "../../config.ts";
import { createEvidence, type Evidence, Failure } from "./evidence.ts";
import { judge, mint } from "./mint.ts";
import { checkDenials, directDoor, gatewayDoor } from "./negative.ts";
import { type Plan, readPlan, type Stack, type ToolList } from "./plan.ts";
import { compareTools, summarize, useTools } from "./positive.ts";

/** Proves that a route admits its caller and nobody else. Prints evidence; gives an exit code. */
export async function check(args: string[], environment: Environment): Promise<number> {
  const plan = await readPlan(args, environment);
  const evidence = createEvidence();
  const time = new Date().toISOString();

  let tools: ToolList | undefined;
  const token = await mintGoodToken(evidence, plan.own);
  if (token) {
    tools = await checkAccess(evidence, plan, token);
    await checkDenials(evidence, plan, {
      own: token,
      withoutScope: await mintWithoutScope(evidence, plan.own),
      other: plan.other && await mintGoodToken(evidence, plan.other),
    });
    if (!plan.other) evidence.skip("across: a second stack's credentials", "no --other-route");
  } else {
    evidence.skip("everything else", "no good token");
  }

  const { findings } = evidence;
  const having = (result: string) => findings.filter((finding) => finding.result === result);
  const [passed, failed, skipped] = [having("pass"), having("fail"), having("skipped")];
  const route = routeName(plan.own.route);
  const ok = failed.length === 0;
  const report = { ok, time, gateway: plan.gatewayUrl, route, tools, checks: findings };
  writeStandardOutput(`${JSON.stringify(report, null, 2)}\n`);

  for (const { check, result, reason } of [...skipped, ...failed]) {
    console.error(`${result}: ${check} (${reason})`);
  }
  console.error(
    `${route}: ${passed.length} passed, ${failed.length} failed, ${skipped.length} skipped`,
  );
  return ok ? 0 : 1;
}

function mintGoodToken(evidence: Evidence, stack: Stack): Promise<string | undefined> {
  return evidence.step(`realm: token for ${routeName(stack.route)}`, async (facts) => {
    const { scope, aud } = stack.route.jwt_validation.claimValues;
    const token = await mint(stack, valuesOf(scope), facts);
    const verdict = await judge(stack, token);
    if (verdict.fault) throw new Failure(`the registration refuses it: ${verdict.fault.reason}`);
    facts.audience = valuesOf(aud).join(" ");
    facts.scope = verdict.identity.scopes.join(" ");
    facts.workspace = verdict.identity.workspace;
    facts.kid = decodeProtectedHeader(token).kid;
    return token;
  });
}

async function mintWithoutScope(evidence: Evidence, stack: Stack): Promise<string | undefined> {
  const token = await mint(stack, [], {}).catch(() => undefined);
  if (token && (await judge(stack, token)).fault?.kind === "scope") return token;
  evidence.skip("no scope", "the realm issues no token that lacks only the scope");
}

async function checkAccess(evidence: Evidence, plan: Plan, token: string) {
  const { route, key } = plan.own;
  const bearer = `Bearer ${token}`;
  const listed = await useTools(evidence, "gateway", gatewayDoor(plan, route, key, bearer), plan);
  const tools = listed && await summarize(listed);

  const { expectedTools } = plan;
  if (!expectedTools) evidence.skip("tool list unchanged", "no --baseline or --expect-tools");
  else if (tools) {
    await evidence.step("tool list unchanged", () => compareTools(tools, expectedTools));
  }

  if (!plan.direct) {
    evidence.skip("direct", "--skip-direct");
    return tools;
  }
  const offered = await useTools(evidence, "direct", directDoor(route, bearer), plan);
  if (tools && offered) {
    const allowed = offered.filter(({ name }) => route.tools?.allow.includes(name) ?? true);
    const expected = await summarize(allowed);
    await evidence.step("gateway lists the allowed tools", () => compareTools(tools, expected));
  }
  return tools;
}
