// The field `auth` of a tool server.
import * as v from "valibot";
import { MIN_SECRET_LENGTH } from "../../auth/seal.ts";
import type { ToolAuth } from "../../tools/config.ts";
import { allowsInsecureHttp } from "../readers.ts";
import { readOidc } from "../sso.ts";
import {
  clientCredentials,
  described,
  type FileContext,
  headerName,
  mapping,
  name,
  type Path,
  readClientCredentialsField,
  readHeaderField,
  readSecretField,
  refuseField,
  scope,
  secret,
} from "./fields.ts";

const WAYS = ["header", "client_credentials", "exchange", "oauth"] as const;

const fields = mapping({
  header: v.optional(described(headerName, "A header that every request has, for all users.")),
  value: v.optional(described(secret, "That header's whole value.")),
  client_credentials: v.optional(described(clientCredentials, "One OAuth client, for all users.")),
  gateway_key: v.optional(described(secret, "The key of a gateway's route, for that client.")),
  exchange: v.optional(described(
    mapping({ audience: v.optional(name), scope }),
    "Exchanges the signed-in user's token at the identity provider.",
  )),
  oauth: v.optional(described(
    mapping({
      client_id: v.optional(described(name, "Default: the client registers itself.")),
      client_secret: v.optional(secret),
      scope,
      token_key: v.optional(described(secret, "Encrypts users' tokens. Default: as for sign-on.")),
    }),
    "Each user connects their own account.",
  )),
  resource: v.optional(described(
    v.union([name, v.literal(false)], "must be an address, or false"),
    "The resource that tokens are asked for. Default: the url. With false, none is named.",
  )),
});

/** A way that needs no fields can be given by its name alone. */
export const authSchema = described(
  v.lazy((input) => {
    const word = v.picklist(
      ["none", "exchange", "oauth"],
      `must be none, or a mapping with one of ${WAYS.join(", ")}`,
    );
    if (input === undefined) return v.union([word, fields]);
    return typeof input === "string" ? word : fields;
  }),
  "How the server learns who is calling. Default: none.",
);

type Fields = v.InferOutput<typeof fields>;

/** Reads the field, for the server at `url`. */
export function readAuth(
  context: FileContext,
  path: Path,
  written: v.InferOutput<typeof authSchema> = "none",
  url: string,
): ToolAuth {
  if (written === "none") return { kind: "none" };
  const auth: Fields = typeof written === "string" ? { [written]: {} } : written;
  const at = (...fields: string[]) => [...path, ...fields];
  checkFields(context, path, auth);
  const resource = auth.resource === false ? undefined : auth.resource ?? url;

  if (auth.header) {
    const value = readHeaderField(context, at("value"), auth.value!);
    return { kind: "header", header: auth.header, value };
  }
  if (auth.client_credentials) {
    const { client_credentials: client, gateway_key: key } = auth;
    return {
      kind: "client_credentials",
      client: {
        ...readClientCredentialsField(context, at("client_credentials"), client),
        resource,
      },
      gatewayKey: key && readHeaderField(context, at("gateway_key"), key),
    };
  }
  const oidc = readOidc(context.env);
  if (auth.exchange) {
    if (!oidc) refuseField(context, path, "needs single sign-on for an exchange: set OIDC_ISSUER");
    return { kind: "exchange", ...auth.exchange, resource };
  }

  const { client_id: clientId, client_secret: secret, token_key: key, scope } = auth.oauth!;
  if (secret && !clientId) refuseField(context, at("oauth"), "needs client_id with client_secret");
  const ownKey = key && readSecretField(context, at("oauth", "token_key"), key);
  if (ownKey && ownKey.length < MIN_SECRET_LENGTH) {
    const problem = `must have at least ${MIN_SECRET_LENGTH} characters`;
    refuseField(context, at("oauth", "token_key"), problem);
  }
  return {
    kind: "oauth",
    clientId,
    clientSecret: secret && readSecretField(context, at("oauth", "client_secret"), secret),
    scope,
    resource,
    tokenKey: ownKey ?? oidc?.tokenKey ?? oidc?.clientSecret ??
      refuseField(context, path, "needs oauth.token_key, to encrypt users' tokens with"),
    allowInsecureHttp: allowsInsecureHttp(context.env),
  };
}

function checkFields(context: FileContext, path: Path, auth: Fields): void {
  const refuse = (problem: string) => refuseField(context, path, problem);
  if (WAYS.filter((way) => auth[way]).length !== 1) refuse(`must have one of ${WAYS.join(", ")}`);
  if (!auth.header !== !auth.value) refuse("must have both header and value, or neither");
  if (auth.gateway_key && !auth.client_credentials) {
    refuse("can have gateway_key only with client_credentials");
  }
  if (auth.header && auth.resource !== undefined) refuse("asks for no token, so has no resource");
}
