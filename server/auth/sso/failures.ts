// What the errors of a conversation with the identity provider mean.
import { errors as jose } from "jose";
import * as oauth from "oauth4webapi";
import { reasonOf } from "../../errors.ts";

/** OAuth errors that are about this client. Keycloak gives the second for a wrong secret too. */
const ABOUT_THE_CLIENT = ["invalid_client", "unauthorized_client"];
/** Those, and the errors that are about the provider's health. */
const NOT_ABOUT_THE_PERSON = [...ABOUT_THE_CLIENT, "server_error", "temporarily_unavailable"];

/** Whether the token endpoint refused this client's id or secret. */
export function isClientRefused(error: unknown): boolean {
  return error instanceof oauth.WWWAuthenticateChallengeError ||
    (error instanceof oauth.ResponseBodyError && ABOUT_THE_CLIENT.includes(error.error));
}

/**
 * Whether a refresh failed because the provider no longer stands by the login. RFC 6749 has
 * `invalid_grant` for that, but providers also use `access_denied`, `invalid_request` and others.
 */
export function isRevocation(error: unknown): boolean {
  return error instanceof oauth.ResponseBodyError && [400, 401, 403].includes(error.status) &&
    !NOT_ABOUT_THE_PERSON.includes(error.error);
}

/** How Keycloak, Entra ID and Google say that an account is disabled or deleted. */
const ACCOUNT_IS_GONE = /^(?:User disabled|AADSTS500(?:57|34)\b)|account has been deleted/i;

/** Whether a refresh failed because of the account itself. No standard code tells that from a sign-out. */
export function isAccountGone(error: unknown): boolean {
  return error instanceof oauth.ResponseBodyError &&
    ACCOUNT_IS_GONE.test(error.error_description ?? "");
}

/** What the log may say of such an error: codes and fixed texts, but never a description. */
export function describeFailure(error: unknown): string {
  if (
    error instanceof oauth.ResponseBodyError || error instanceof oauth.AuthorizationResponseError
  ) {
    return `the identity provider answered ${
      /^\w{1,64}$/.test(error.error) ? error.error : "an error"
    }`;
  }
  if (error instanceof oauth.WWWAuthenticateChallengeError) {
    return `the identity provider refused this client with status ${error.status}`;
  }
  if (error instanceof oauth.OperationProcessingError || error instanceof jose.JOSEError) {
    return error.cause instanceof Response
      ? `${error.message}: status ${error.cause.status}`
      : error.message;
  }
  return reasonOf(error);
}
