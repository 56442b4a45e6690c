import { useEffect, useRef } from "preact/hooks";
import { type ApiError, request } from "../api/http.ts";
import { useResource } from "../api/use_resource.ts";
import { useAddress, useTitle } from "../router.ts";
import { rememberAddress } from "../session.ts";
import { Field, Form, type Values } from "../ui/form.tsx";
import { Icon, Logo } from "../ui/icon.tsx";
import { Loaded, Notice } from "../ui/states.tsx";

interface SignInProps {
  /** Whether a login has just ended without the user's asking. */
  expired: boolean;
  onSignedIn(): Promise<void>;
}

export function SignIn({ expired, onSignedIn }: SignInProps) {
  const methods = useResource<{ ssoUrl: string | null }>("/api/auth/methods");
  const screen = useRef<HTMLElement>(null);
  const ssoFailed = useAddress().searchParams.has("sso");
  useTitle("Sign in");
  useEffect(() => screen.current?.querySelector<HTMLElement>("a, input")?.focus(), [methods.data]);

  async function signIn(values: Values) {
    const body = { username: values("username").trim(), password: values("password") };
    await request("POST", "/api/auth/local-login", { body }).catch((error: ApiError) => {
      throw error.status === 401 ? new Error("Wrong username or password.") : error;
    });
    await onSignedIn();
  }

  return (
    <main class="sign-in" ref={screen}>
      <Loaded resource={methods}>
        {({ ssoUrl }) => (
          <div class="card">
            <Logo />
            <h1>Sign in to Gatehouse</h1>
            {expired && <Notice role="status">You were signed out. Sign in to carry on.</Notice>}
            {ssoFailed && (
              <Notice role="alert">
                Single sign-on failed. Try again, or ask an administrator whether you have access.
              </Notice>
            )}
            {ssoUrl && (
              <>
                <a class="button" href={ssoUrl} onClick={rememberAddress}>
                  <Icon name="key" />
                  Continue with single sign-on
                </a>
                <p class="divider">or</p>
              </>
            )}
            <Form submitLabel="Sign in" onSubmit={signIn}>
              <Field
                label="Username"
                name="username"
                autocomplete="username"
                autocapitalize="none"
                spellcheck={false}
              />
              <Field
                label="Password"
                name="password"
                type="password"
                autocomplete="current-password"
              />
            </Form>
            <small>No account, or lost your password? Ask an administrator.</small>
          </div>
        )}
      </Loaded>
    </main>
  );
}
