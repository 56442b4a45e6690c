import { useEffect, useState } from "preact/hooks";
import { SignIn } from "./account/sign_in.tsx";
import { ApiError, loginEvents, messageOf } from "./api/http.ts";
import { openSession, type Session, SessionContext } from "./session.ts";
import { Shell } from "./shell.tsx";
import { Failed, Loading } from "./ui/states.tsx";

type Screen =
  | { name: "loading" }
  | { name: "failed"; error: string }
  | { name: "sign-in"; expired: boolean }
  | { name: "shell"; session: Session };

/** The sign-in form, or all that lies behind it. */
export function App() {
  const [screen, setScreen] = useState<Screen>({ name: "loading" });

  async function enter() {
    try {
      setScreen({ name: "shell", session: await openSession() });
    } catch (error) {
      const signedOut = error instanceof ApiError && error.status === 401;
      setScreen(
        signedOut
          ? { name: "sign-in", expired: false }
          : { name: "failed", error: messageOf(error) },
      );
    }
  }

  useEffect(() => {
    enter();
    loginEvents.addEventListener("signed-out", () => {
      setScreen((shown) => shown.name === "shell" ? { name: "sign-in", expired: true } : shown);
    });
  }, []);

  switch (screen.name) {
    case "loading":
      return <Loading />;
    case "failed":
      return <Failed message={screen.error} onRetry={enter} />;
    case "sign-in":
      return <SignIn expired={screen.expired} onSignedIn={enter} />;
    case "shell":
      return (
        <SessionContext.Provider value={screen.session}>
          <Shell />
        </SessionContext.Provider>
      );
  }
}
