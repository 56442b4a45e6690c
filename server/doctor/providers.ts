import pLimit from "p-limit";
import type { Check } from "../api/doctor.ts";
import { type CatalogueConfig, createCatalogue } from "../models/catalogue.ts";
import type { InferenceError } from "../models/failure.ts";
import type { Model } from "../models/model.ts";
import { createModelProvider } from "../models/provider.ts";
import { checkModel, explainInference, type ProviderEntry, urlSettingOf } from "./model.ts";
import { counted, failed, ok, type Outcome, skipped, toCheck } from "./outcome.ts";
import { attempt, type Run, type Trial } from "./trial.ts";

/** What came of asking a provider for its list. */
interface Listing extends Outcome {
  /** The models to try. Without them, the provider is of no use. */
  models?: Model[];
  /** The names of its chat models, if it gave them. */
  listed?: string[];
}

/** A provider can list hundreds of models, and each try costs tokens. */
const MAX_LISTED_TRIED = 5;

/** Tries one provider, and then its models. `hasTools` says whether there is any tool server. */
export async function checkProvider(
  id: string,
  catalogue: CatalogueConfig,
  hasTools: boolean,
  run: Run,
): Promise<Check[]> {
  const subject = `provider ${id}`;
  const config = catalogue.providers[id]!;
  const entries = catalogue.models?.filter(({ provider }) => provider === id);
  if (entries?.length === 0) return [toCheck(subject, skipped("no entry under models: uses it"))];
  const named = entries?.map((entry) => entry.id) ?? (config.model ? [config.model] : undefined);

  const { models, listed, ...listing }: Listing = await attempt(
    run,
    (trial) => askForList({ id, config }, entries, trial),
  );
  if (!models) {
    const untried = skipped("its provider failed");
    return [
      toCheck(subject, listing),
      ...(named ?? []).map((id) => toCheck(`model ${id}`, untried)),
    ];
  }

  // Listed models take turns, because a local server may have the memory for only one of them.
  const tried = named ? models : models.slice(0, MAX_LISTED_TRIED);
  const checks = await pLimit(named ? Infinity : 1).map(tried, async (model) => {
    const context = { provider: { id, config }, listed, hasTools };
    return toCheck(
      `model ${model.id}`,
      await attempt(run, (trial) => checkModel(model, context, trial)),
    );
  });
  const needsNoList = !listed &&
    checks.some(({ status }) => status === "ok" || status === "warning");
  const rest = skipped(
    `${counted(models.slice(tried.length), "more model")}, to spare tokens`,
    "name the models to offer under models: in the configuration file, and each is tried",
  );
  return [
    toCheck(subject, needsNoList ? ok("it gives no list, and named models need none") : listing),
    ...checks,
    ...tried.length < models.length ? [toCheck(`other models of ${id}`, rest)] : [],
  ];
}

async function askForList(
  provider: ProviderEntry,
  entries: CatalogueConfig["models"],
  trial: Trial,
): Promise<Listing> {
  const { id, config } = provider;
  const catalogue = createCatalogue({ providers: { [id]: config }, models: entries }, trial);
  const fault = await catalogue.faultOf(id);
  if (fault) return explain(fault, provider, trial);
  const models = await catalogue.offered(entries?.flatMap(({ groups = [] }) => groups) ?? []);
  try {
    const listed = await createModelProvider(id, config, trial).list();
    const { origin } = new URL(config.baseUrl);
    return { ...ok(`${origin} lists ${counted(listed, "chat model")}`), models, listed };
  } catch (error) {
    return { ...await explain(error as InferenceError, provider, trial), models };
  }
}

/** The commonest slip is an address that does not end in `/v1`. That is tried, and then suggested. */
async function explain(
  error: InferenceError,
  provider: ProviderEntry,
  trial: Trial,
): Promise<Outcome> {
  const outcome = explainInference(error, provider, trial);
  const { id, config } = provider;
  const url = new URL(config.baseUrl);
  const written = url.pathname.replace(/\/+$/, "");
  url.pathname = written.replace(/\/v1(\/.*)?$|$/, "/v1");
  if (![200, 404, 405].includes(error.status!) || url.pathname === written) return outcome;
  const isThere = await createModelProvider(id, { ...config, baseUrl: url.href }, trial).list()
    .then(() => true, ({ status }: InferenceError) => status === 401);
  const fix = written.startsWith(url.pathname)
    ? `remove what follows /v1 in ${urlSettingOf(id)}`
    : `add /v1 to the end of ${urlSettingOf(id)}`;
  return isThere ? failed(outcome.detail, fix) : outcome;
}
