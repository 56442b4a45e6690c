import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Me } from "../../api/accounts.ts";
import { checkLogin, loginState } from "./account/login.ts";
import { SignIn } from "./account/sign_in.tsx";
import { createSession, SessionContext } from "./session.ts";
import { Shell } from "./shell.tsx";
import { useStore } from "./store.ts";
import { Failed, Loading } from "./ui/states.tsx";

/** The sign-in form, or all that lies behind it. */
export function App() {
  const { login } = useStore(loginState);
  switch (login.name) {
    case "unknown":
      return <Loading />;
    case "unreachable":
      return <Failed message={login.error} onRetry={checkLogin} />;
    case "none":
      return <SignIn ended={login.ended} ssoFailure={login.ssoFailure} />;
    case "signed in":
      return <SignedIn me={login.me} />;
  }
}

function SignedIn({ me }: { me: Me }) {
  const login = useMemo(() => new AbortController(), []);
  const opened = useMemo(() => createSession(me, login.signal), []);
  useLayoutEffect(() => {
    opened.outbox.resume();
    return () => login.abort();
  }, []);
  // The user's name and rights can change during a login.
  const session = useMemo(() => ({ ...opened, me }), [me]);
  return (
    <SessionContext.Provider value={session}>
      <Shell />
    </SessionContext.Provider>
  );
}
