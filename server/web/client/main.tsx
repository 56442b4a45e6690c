import { render } from "preact";
import { applyTheme } from "./account/theme.ts";
import { App } from "./app.tsx";
import { startRouter } from "./router.ts";

applyTheme();
startRouter();
render(<App />, document.getElementById("app")!);
