import { type Clock, systemClock } from "../runtime/clock.ts";
import type { Log } from "../runtime/log.ts";
import { type Metrics, NO_METRICS } from "../runtime/metrics.ts";
import { createFetch } from "../runtime/outgoing/connections.ts";
import { createPersonalLimits } from "../runtime/rate_limit.ts";
import type { Handler } from "../runtime/serve.ts";
import { withTraceparent } from "../runtime/tracing/http.ts";
import type { Tracer } from "../runtime/tracing/tracer.ts";
import type { TextScanner } from "../sdk/guard/judgement.ts";
import { createFailedSignIns } from "./audit/failed_sign_ins.ts";
import { openRecord, SERVER } from "./audit/record.ts";
import { createFirstAdmin } from "./auth/first_admin.ts";
import { createProvider } from "./auth/sso/provider.ts";
import { createPasswordCheck } from "./auth/password_check.ts";
import { startLoginWatch } from "./auth/login_watch.ts";
import { startLeaseKeeper } from "./turns/lease_keeper.ts";
import { createGenerator } from "./generation/generate.ts";
import { createTurns } from "./turns/turns.ts";
import { type ChatConfig, readFileConfig } from "./config/config.ts";
import type { FileConfig } from "./config/config_file.ts";
import { createDoctor } from "./doctor/checkups.ts";
import { openLibrary } from "./files/library.ts";
import { createUploads } from "./files/uploads.ts";
import { startHousekeeping } from "./housekeeping.ts";
import { createApp } from "./http/app.ts";
import { createEventStreams } from "./http/event_streams.ts";
import { PREVIEWS_PER_MINUTE } from "./http/routes/guard.ts";
import { createAsk } from "./models/ask.ts";
import { createCatalogue } from "./models/catalogue.ts";
import { withHistograms } from "./monitoring/histograms.ts";
import { NO_MONITOR } from "./monitoring/monitor.ts";
import { createSpans } from "./monitoring/spans.ts";
import { createPolicy } from "./scanning/policy.ts";
import { openDatabase } from "./store/database/database.ts";
import { createToolbox } from "./tools/toolbox.ts";
import { createInstructionsRecall } from "./turns/instructions.ts";
import { createReport } from "./turns/report.ts";
import { createCalls } from "./v1/calls.ts";
import { createScreenCall } from "./v1/screening/screen_call.ts";

/** What a chat server is handed. */
export interface ChatServerOptions {
  /** Makes every outgoing request. Default: a `fetch` with connections of its own. */
  fetch?: typeof fetch | undefined;
  /** Gives the time and the timers. Default: the runtime's own. */
  clock?: Clock | undefined;
  /** Gets each event. Default: nothing is logged. */
  log?: Log | undefined;
  /** Gets the server's counters and histograms. */
  metrics?: Metrics | undefined;
  /** Abort it when you stop taking connections. A body that has stalled is then refused. */
  draining?: AbortSignal | undefined;
  /** Makes a span of each request, turn, scan, model request and tool call. */
  tracer?: Tracer | undefined;
  /** A scanner of your own. It reads what the guard and the scanning service have let through. */
  scanner?: TextScanner | undefined;
}

/** A running chat server. */
export interface ChatServer {
  /** Answers one request. The caller's address is what failed logins are counted against. */
  fetch: Handler;
  /** Reads the configuration file again. If that is bad, it rejects, and the old one stays. */
  reload(): Promise<void>;
  /** Resolves when the answers now being written have ended. */
  drain(): Promise<void>;
  /** Cuts those answers short, keeping their text, and closes the database. */
  close(): Promise<void>;
}

/** Each answer may be followed from a few tabs. */
const READERS_PER_ANSWER = 4;

/** Opens the database, and puts the server together. */
export async function createChatServer(
  config: ChatConfig,
  options: ChatServerOptions = {},
): Promise<ChatServer> {
  const { fetch = createFetch(), clock = systemClock } = options;
  const { log = () => {}, metrics = NO_METRICS, tracer } = options;
  const { limits, systemPrompt } = config;
  const baseUrl = new URL(config.baseUrl);
  const spans = tracer ? createSpans(tracer, clock) : NO_MONITOR;
  const monitor = options.metrics ? withHistograms(spans, metrics, clock) : spans;
  const surroundings = { fetch, clock, log, metrics, monitor };
  let file = await readFileConfig(config);
  const catalogue = createCatalogue(file.catalogue, surroundings);
  const guardOf = ({ guard = {} }: FileConfig) => config.guard !== false && guard;
  const policy = await createPolicy(
    { guard: guardOf(file), service: config.scan, custom: options.scanner },
    surroundings,
  );
  const provider = config.oidc &&
    createProvider(config.oidc, { baseUrl, fetch, clock });

  const database = await openDatabase(config.database, { fetch, clock });
  const record = openRecord(database, log);
  const failedSignIns = createFailedSignIns(record, clock);
  if (!provider) await createFirstAdmin(record.as(SERVER), log);
  const logins = startLoginWatch(record, provider, log);
  const leases = startLeaseKeeper(database, catalogue, surroundings);
  const stopHousekeeping = startHousekeeping(record, failedSignIns, config.retentionDays, log);

  const toolServices = { ...surroundings, baseUrl, record, logins, provider, policy };
  const toolFetch = tracer ? withTraceparent(fetch, tracer) : fetch;
  const toolbox = createToolbox(config.tools, { ...toolServices, fetch: toolFetch });
  await toolbox.replace(file.toolServers);
  const generate = createGenerator({
    ask: createAsk(clock, monitor),
    policy,
    recallInstructions: createInstructionsRecall({ database, policy }),
    openLibrary: (conversationId) => openLibrary(database, conversationId),
    maxAnswerLength: limits.answerLength,
    clock,
    log,
  });
  const report = createReport(surroundings);
  const turns = createTurns({
    database,
    catalogue,
    generate,
    leases,
    logins,
    report,
    limits,
    systemPrompt,
    scanning: policy.hasScanners,
    toolbox,
  }, surroundings);
  const screenCall = createScreenCall(policy, clock);
  const calls = createCalls({ database, logins, report, limits, screenCall }, surroundings);
  const streams = createEventStreams(logins, limits.streams * READERS_PER_ANSWER, clock);
  const uploads = createUploads(database, { ...limits, retentionDays: config.retentionDays });
  const checkPassword = createPasswordCheck(database);
  const inUse = () => ({ file, database, scanner: options.scanner });
  const doctor = createDoctor(config, inUse, surroundings);

  let probed: Promise<unknown> = catalogue.check();

  return {
    fetch: await createApp(
      {
        config,
        baseUrl,
        clock,
        draining: options.draining ?? new AbortController().signal,
        database,
        record,
        failedSignIns,
        catalogue,
        policy,
        toolbox,
        turns,
        calls,
        streams,
        uploads,
        previewLimits: createPersonalLimits(PREVIEWS_PER_MINUTE),
        logins,
        checkPassword,
        doctor,
        provider,
        log,
      },
      surroundings,
    ),
    async reload() {
      if (!config.readFile) return;
      file = await config.readFile();
      await policy.replace(guardOf(file));
      await toolbox.replace(file.toolServers);
      catalogue.replace(file.catalogue);
      probed = Promise.all([probed, catalogue.check()]);
    },
    drain: async () => void await Promise.all([turns.drain(), calls.drain()]),
    async close() {
      await Promise.all([turns.close(), calls.close(), doctor.close()]);
      await toolbox.close();
      await Promise.all([leases.close(), logins.close(), stopHousekeeping(), probed]);
      streams.close();
      uploads.close();
      await database.close();
    },
  };
}
