import * as v from "valibot";
import { DocumentError, download } from "./download.ts";
import { realmEndpoint, realmUrl } from "./realm.ts";

/** What an issuer publishes about itself, as far as it is used here. */
export interface IssuerMetadata {
  /** The issuer, as its tokens spell it. */
  issuer: string;
  jwks_uri: string;
  token_endpoint?: string | undefined;
  registration_endpoint?: string | undefined;
  code_challenge_methods_supported?: string[] | undefined;
}

/** What discovery depends on. */
export interface DiscoveryOptions {
  fetch: typeof fetch;
  allowInsecureHttp: boolean;
}

type Endpoint = "jwks_uri" | "token_endpoint";

/**
 * Fetches an issuer's OpenID Connect document, or else its RFC 8414 one.
 *
 * @throws {DocumentError} What was wrong with the first, when neither can be used.
 */
export async function discover(issuer: string, options: DiscoveryOptions): Promise<IssuerMetadata> {
  const { origin, pathname } = new URL(issuer);
  const path = withoutEndSlash(pathname);
  const readAt = (path: string) => readMetadata(origin + path, issuer, options);
  try {
    return await readAt(`${path}/.well-known/openid-configuration`);
  } catch (error) {
    if (!wasAnswered(error)) throw error;
    return await readAt(`/.well-known/oauth-authorization-server${path}`)
      .catch(() => Promise.reject(error));
  }
}

/** The address of one of an issuer's endpoints. Throws a `DocumentError`. */
export async function discoverEndpoint(
  issuer: string,
  name: Endpoint,
  options: DiscoveryOptions,
): Promise<string> {
  const url = (await discover(issuer, options))[name];
  if (!url) throw new DocumentError(issuer, `its discovery document has no ${name}`);
  return url;
}

/** An endpoint by discovery, or else at Keycloak's path, which may be all that a proxy exposes. */
export function findEndpoint(
  issuer: string,
  name: Endpoint,
  options: DiscoveryOptions,
): Promise<string> {
  return discoverEndpoint(issuer, name, options).catch((error) => {
    if (!wasAnswered(error)) throw error;
    return realmEndpoint(issuer, name === "jwks_uri" ? "certs" : "token");
  });
}

async function readMetadata(
  url: string,
  issuer: string,
  { fetch, allowInsecureHttp }: DiscoveryOptions,
): Promise<IssuerMetadata> {
  const endpoint = v.pipe(v.string("must be a URL"), realmUrl(allowInsecureHttp));
  const isOwn = (named: unknown) => withoutEndSlash(String(named)) === withoutEndSlash(issuer);
  const schema = v.pipe(
    v.string(),
    v.parseJson(undefined, "is not JSON"),
    v.object({
      issuer: v.custom<string>(isOwn, "is another address"),
      jwks_uri: endpoint,
      token_endpoint: v.optional(endpoint),
      registration_endpoint: v.fallback(v.optional(v.string()), undefined),
      code_challenge_methods_supported: v.fallback(v.optional(v.array(v.string())), undefined),
    }, "is missing"),
  );
  const { success, output, issues } = v.safeParse(schema, await download(url, fetch));
  if (success) return output;
  const field = v.getDotPath(issues[0]);
  throw new DocumentError(url, `${field ? `its ${field}` : "the document"} ${issues[0].message}`);
}

function wasAnswered(error: unknown): boolean {
  return error instanceof DocumentError && error.answered;
}

function withoutEndSlash(address: string): string {
  return address.replace(/\/$/, "");
}
