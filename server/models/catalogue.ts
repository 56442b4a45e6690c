import { isOpenTo } from "../../runtime/groups.ts";
import { notFound, Refusal } from "../errors.ts";
import type { Surroundings } from "../surroundings.ts";
import { InferenceError } from "./failure.ts";
import type { Model, ModelConfig, ModelTraits, Price } from "./model.ts";
import type { BackendConfig } from "./provider.ts";
import { createSource, type Source } from "./source.ts";

/** A model that the operator offers. */
export interface ModelEntry extends ModelTraits {
  /** The name of its provider. */
  provider: string;
  /** Who may use it. Default: everyone. */
  groups?: string[] | undefined;
  /** The id of the model to ask when this one fails before any text. */
  fallback?: string | undefined;
}

/** The providers, and the models that are offered. */
export interface CatalogueConfig {
  /** By name. */
  providers: Record<string, BackendConfig & ModelConfig>;
  /** Default: every chat model that the providers list, to everyone. */
  models?: ModelEntry[] | undefined;
}

type Groups = readonly string[];

/** Which models there are, and who may use them. */
export interface Catalogue {
  /** The models that someone in `groups` may use, their default first. */
  offered(groups: Groups): Promise<Model[]>;
  /**
   * The model with this id, or else the default. Refuses with 404 one that is not on offer to
   * `groups`, and with 403 when none is. Throws an {@link InferenceError} when it cannot tell,
   * because a provider does not give its list.
   */
  resolve(groups: Groups, id?: string): Promise<Model>;
  /** The id of the first model on offer to `groups` whose provider answers just now. */
  probe(groups: Groups): Promise<string | null>;
  /** A model's price, whoever may use it. */
  priceOf(id: string): Price | undefined;
  /** What keeps a provider's models from being used. One whose models are named needs no list. */
  faultOf(provider: string): Promise<InferenceError | undefined>;
  /** Asks each provider for its list, and logs what an operator should know. */
  check(): Promise<void>;
  /** Puts another configuration in force. A model that was handed out stays as it is. */
  replace(config: CatalogueConfig): void;
}

/** Creates the catalogue. Nothing is fetched yet. */
export function createCatalogue(
  initial: CatalogueConfig,
  surroundings: Pick<Surroundings, "fetch" | "clock" | "log">,
): Catalogue {
  let config: CatalogueConfig;
  let sources: Map<string, Source>;
  replace(initial);

  function replace(next: CatalogueConfig): void {
    config = next;
    sources = new Map(
      Object.entries(next.providers).map(([id, of]) => [id, createSource(id, of, surroundings)]),
    );
  }

  function known(groups: Groups): Model[] {
    if (!config.models) return merge([...sources.values()].flatMap((source) => source.known()));
    const open = config.models.filter((entry) => isOpenTo(groups, entry.groups));
    return open.map((entry) => {
      const fallback = open.find(({ id }) => id === entry.fallback);
      return toModel(entry, fallback && toModel(fallback));
    });
  }

  function toModel(entry: ModelEntry, fallback?: Model): Model {
    return { ...entry, provider: sources.get(entry.provider)!.provider, fallback };
  }

  /** Brings the providers' lists up to date, if models come from them. Gives the first failure. */
  async function refresh(maxAgeMs?: number): Promise<InferenceError | undefined> {
    const listing = [...sources].filter(([id]) => !config.models && !config.providers[id]!.model);
    return (await Promise.all(listing.map(([, source]) => source.refresh(maxAgeMs)))).find(Boolean);
  }

  async function faultOf(id: string): Promise<InferenceError | undefined> {
    const source = sources.get(id);
    const needsList = !config.models && !config.providers[id]?.model;
    const failure = await source?.refresh();
    if (needsList) return failure ?? (source?.known().length ? undefined : noChatModel(id));
    return failure?.status !== undefined && failure.status < 500 ? undefined : failure;
  }

  return {
    async offered(groups) {
      await refresh();
      return known(groups);
    },
    async resolve(groups, id) {
      const find = () => known(groups).find((model) => id === undefined || model.id === id);
      const atHand = find();
      if (atHand) return atHand;
      // While no model is known, each turn looks again: the provider may have just started.
      const failure = await refresh(known(groups).length === 0 ? 0 : undefined);
      const listed = find();
      if (listed) return listed;
      if (failure && (id === undefined || known(groups).length === 0)) throw failure;
      if (id !== undefined) notFound("model");
      if (config.models) throw new Refusal(403, "no model is open to your account");
      throw noChatModel(Object.keys(config.providers)[0]!);
    },
    async probe(groups) {
      if (known(groups).length === 0) await refresh();
      const providers = new Set(known(groups).map(({ provider }) => provider.id));
      for (const id of providers) {
        if (await faultOf(id)) continue;
        return known(groups).find(({ provider }) => provider.id === id)?.id ?? null;
      }
      return null;
    },
    priceOf: (id) => config.models?.find((entry) => entry.id === id)?.price,
    faultOf,
    async check() {
      const { providers, models } = config;
      const inUse = Object.keys(providers)
        .filter((id) => !models || models.some(({ provider }) => provider === id));
      await Promise.all(inUse.map(async (provider) => {
        const fault = await faultOf(provider);
        if (!fault) return;
        const backend = new URL(providers[provider]!.baseUrl).origin;
        const { message: reason, fix } = fault;
        surroundings.log("warn", "no model is reachable", { provider, backend, reason, fix });
      }));
    },
    replace,
  };
}

function noChatModel(provider: string): InferenceError {
  const fix = "load one at the provider's url, or name its models";
  return new InferenceError("the provider lists no chat model", {
    provider,
    diagnosis: { kind: "setup", fix, settings: "INFERENCE_BASE_URL, INFERENCE_MODEL" },
  });
}

/** Where two providers list one name, the later one's model gets its provider's name in front. */
function merge(models: Model[]): Model[] {
  const byId = new Map<string, Model>();
  for (const model of models) {
    const id = byId.has(model.id) ? `${model.provider.id}/${model.id}` : model.id;
    byId.set(id, id === model.id ? model : { ...model, id, label: id });
  }
  return [...byId.values()];
}
