import * as v from "valibot";
import * as is from "../core/schemas.ts";
import { listEntries } from "./common_schemas.ts";
import type {
  CustomPromptCreateRequest,
  CustomPromptSetCreateRequest,
  CustomPromptSetUpdateRequest,
  CustomPromptUpdateRequest,
  PromptListOptions,
  PromptSetListOptions,
} from "./prompt_types.ts";

const propertyNamesSchema = () => is.list(v.string(), 0, 2);
const propertiesSchema = () => v.record(v.string(), v.string());

function promptListEntries(): is.Entries<PromptListOptions> {
  return { ...listEntries(), status: v.optional(is.filled), active: v.optional(v.boolean()) };
}

/** A prompt set to create. */
export function promptSetCreateSchema(): is.Schema<CustomPromptSetCreateRequest> {
  return is.object<CustomPromptSetCreateRequest>({
    name: is.text(1, 255),
    description: v.nullish(v.string()),
    property_names: v.optional(propertyNamesSchema()),
    language: v.optional(is.filled),
  });
}

/** Changes to a prompt set. */
export function promptSetUpdateSchema(): is.Schema<CustomPromptSetUpdateRequest> {
  return is.object<CustomPromptSetUpdateRequest>({
    name: v.nullish(is.text(1, 255)),
    description: v.nullish(v.string()),
    archive: v.nullish(v.boolean()),
    property_names: v.nullish(propertyNamesSchema()),
  });
}

/** The query of a list of prompt sets. */
export function promptSetListSchema(): is.Schema<PromptSetListOptions> {
  return is.object<PromptSetListOptions>({
    ...promptListEntries(),
    archive: v.optional(v.boolean()),
    language: v.optional(is.filled),
  });
}

/** A prompt to create. */
export function promptCreateSchema(): is.Schema<CustomPromptCreateRequest> {
  return is.object<CustomPromptCreateRequest>({
    prompt_set_id: is.uuid,
    prompt: is.filled,
    goal: v.nullish(v.string()),
    properties: v.optional(propertiesSchema()),
  });
}

/** Changes to a prompt. */
export function promptUpdateSchema(): is.Schema<CustomPromptUpdateRequest> {
  return is.object<CustomPromptUpdateRequest>({
    prompt: v.nullish(is.filled),
    goal: v.nullish(v.string()),
    properties: v.nullish(propertiesSchema()),
  });
}

/** The query of a list of prompts. */
export function promptListSchema(): is.Schema<PromptListOptions> {
  return is.object<PromptListOptions>(promptListEntries());
}

/** Turns a file into the form that uploads it. The service wants a name that ends in `.csv`. */
export function uploadSchema(): is.Schema<FormData> {
  return v.pipe(
    v.object({ file: v.blob() }),
    v.transform(({ file }) => {
      const stem = file instanceof File && file.name?.split(/[\\/]/).pop()?.replace(/\.csv$/i, "");
      const form = new FormData();
      form.set("file", new Blob([file], { type: "text/csv" }), `${stem || "prompts"}.csv`);
      return form;
    }),
  );
}

/** Turns the names of properties into a query. */
export function propertyQuerySchema(): is.Schema<object> {
  return v.pipe(
    v.object({ propertyNames: is.joined(is.list(is.filled, 1)) }),
    v.transform(({ propertyNames }) => ({ property_names: propertyNames })),
  );
}
