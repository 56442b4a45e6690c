// The sections of the configuration file. Each has a schema here, and a reader below it.
import * as v from "valibot";
import { guardOptionsSchema } from "../../../sdk/guard/options.ts";
import type { CatalogueConfig } from "../../models/catalogue.ts";
import { DEFAULT_PROVIDER } from "../../models/model.ts";
import type { FileConfig } from "../config_file.ts";
import { namesProvider, readInference } from "../inference.ts";
import { described, type FileContext, mapping, refuseField, text } from "./fields.ts";
import { modelsSchema, readModels } from "./models.ts";
import { providersSchema, readProviders } from "./providers.ts";
import { readToolServers, toolServersSchema } from "./tool_servers.ts";

/** The whole file. */
export const fileSchema = mapping({
  $schema: v.optional(text),
  providers: v.optional(providersSchema),
  models: v.optional(modelsSchema),
  tool_servers: v.optional(toolServersSchema),
  guard: v.optional(described(guardOptionsSchema, "What the guard does about each kind of value.")),
});

type Sections = v.InferOutput<typeof fileSchema>;

/** Reads what the sections mean: their secrets, their defaults, and what they refer to. */
export function readSections(context: FileContext, sections: Sections): FileConfig {
  return {
    catalogue: readCatalogue(context, sections),
    toolServers: readToolServers(context, sections.tool_servers ?? []),
    guard: sections.guard,
  };
}

function readCatalogue(context: FileContext, sections: Sections): CatalogueConfig {
  const inference = readInference(context.env);
  const named = readProviders(context, sections.providers ?? {}, inference);
  const hasDefault = namesProvider(context.env) || Object.keys(named).length === 0;
  if (DEFAULT_PROVIDER in named) {
    const problem = "is the name of the provider in the INFERENCE_* settings: choose another";
    refuseField(context, ["providers", DEFAULT_PROVIDER], problem);
  }
  if (sections.models && inference.model) {
    refuseField(context, ["models"], "takes the place of INFERENCE_MODEL: remove one of them");
  }
  const providers = { ...(hasDefault && { [DEFAULT_PROVIDER]: inference }), ...named };
  return { providers, models: sections.models && readModels(context, sections.models, providers) };
}
