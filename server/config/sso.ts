import * as v from "valibot";
import type { Environment } from "../../runtime/environment.ts";
import { splitGroups } from "../../runtime/groups.ts";
import {
  allOrNone,
  flag,
  integer,
  list,
  readSecret,
  readSetting,
  SettingError,
  type SettingSchema,
  text,
} from "../../runtime/settings.ts";
import { MIN_SECRET_LENGTH } from "../auth/seal.ts";
import { MAX_RECHECK_MS, type OidcConfig } from "../auth/sso/config.ts";
import { clientAuthentication } from "./client_credentials.ts";
import { allowsInsecureHttp, readProtectedUrl } from "./readers.ts";

const roles: SettingSchema<string> = v.pipe(
  v.string(),
  v.check((names) => splitGroups(names).length > 0, "must name a role or group"),
);

const logout: SettingSchema<OidcConfig["logout"]> = v.pipe(
  v.string(),
  v.toLowerCase(),
  v.picklist(["provider", "return", "local"], "must be provider, return or local"),
);

/** Reads the settings of single sign-on, if it is on. */
export function readOidc(env: Environment): OidcConfig | undefined {
  const client = allOrNone({
    OIDC_ISSUER: readProtectedUrl(env, "OIDC_ISSUER"),
    OIDC_CLIENT_ID: readSetting(env, "OIDC_CLIENT_ID", text),
    OIDC_CLIENT_SECRET: readSecret(env, "OIDC_CLIENT_SECRET"),
  });
  const allowsAnyone = readSetting(env, "OIDC_ALLOW_ANYONE", flag);
  const options = {
    ...readScopes(env),
    clientAuthentication: readSetting(env, "OIDC_CLIENT_AUTH", clientAuthentication),
    adminRole: readSetting(env, "OIDC_ADMIN_ROLE", roles),
    auditorRole: readSetting(env, "OIDC_AUDITOR_ROLE", roles),
    roleClaim: readSetting(env, "OIDC_ROLE_CLAIM", text),
    requiredRole: readSetting(env, "OIDC_REQUIRED_ROLE", roles),
    allowedDomains: readSetting(env, "OIDC_ALLOWED_DOMAINS", list)
      ?.map((domain) => domain.replace(/^@/, "")),
    recheckMs: readSeconds(env, "OIDC_RECHECK_SECONDS", MAX_RECHECK_MS / 1000),
    unconfirmedMs: readSeconds(env, "OIDC_UNCONFIRMED_SECONDS", 7 * 86_400),
    keyLapseMs: readSeconds(env, "OIDC_KEY_LAPSE_SECONDS", 365 * 86_400),
    logout: readSetting(env, "OIDC_LOGOUT", logout),
    tokenKey: readTokenKey(env),
    allowInsecureHttp: allowsInsecureHttp(env),
  };
  if (!client) return undefined;
  if (!options.requiredRole && !options.allowedDomains && !allowsAnyone) {
    throw new SettingError(
      "OIDC_ISSUER is set, so say who may sign in: " +
        "set OIDC_REQUIRED_ROLE, OIDC_ALLOWED_DOMAINS or OIDC_ALLOW_ANYONE=true",
    );
  }
  return {
    issuer: client.OIDC_ISSUER,
    clientId: client.OIDC_CLIENT_ID,
    clientSecret: client.OIDC_CLIENT_SECRET,
    ...options,
  };
}

function readScopes(
  env: Environment,
): Pick<OidcConfig, "scope" | "asksForGroups" | "offlineAccess"> {
  const scopes = readSetting(env, "OIDC_SCOPE", list);
  return {
    scope: [...new Set(["openid", ...scopes ?? ["profile", "email"]])].join(" "),
    asksForGroups: scopes === undefined,
    offlineAccess: readSetting(env, "OIDC_OFFLINE_ACCESS", flag),
  };
}

function readSeconds(env: Environment, name: string, max: number): number | undefined {
  const seconds = readSetting(env, name, integer(1, max));
  return seconds && seconds * 1000;
}

function readTokenKey(env: Environment): string | undefined {
  const key = readSecret(env, "OIDC_TOKEN_KEY");
  if (key === undefined || key.length >= MIN_SECRET_LENGTH) return key;
  throw new SettingError(
    `OIDC_TOKEN_KEY must have at least ${MIN_SECRET_LENGTH} random characters`,
  );
}
