import type { HTTPMethods } from "@oak/oak";
import { loadOak } from "./oak.ts";

/** The route that a request is for, and the values of the names in its path. */
export interface Match<Name> {
  name: Name;
  params: Record<string, string | undefined>;
}

/**
 * Finds routes, named like `GET /api/me`, with Oak. It does not answer them: the responses that
 * its npm build makes are not the runtime's own, lose cookies and are several times slower.
 */
export async function createRouter<Name extends string>(
  names: Name[],
): Promise<(request: Request, url: URL) => Promise<Match<Name> | undefined>> {
  const { Application, Router } = await loadOak();
  const matches = new WeakMap<object, Match<Name>>();

  const router = new Router();
  for (const name of names) {
    const [method, path] = name.split(" ") as [HTTPMethods, string];
    router.add(method, path, ({ request, params }) => {
      matches.set(request.source!, { name, params });
    });
  }

  const app = new Application({ logErrors: false, contextState: "empty" });
  app.use((context, next) => (context.respond = false, next()), router.routes());

  // Oak tries the routes one by one, so what it finds for a path without values is remembered.
  const found = new Map<string, Match<Name>>();

  return async (request, { pathname }) => {
    const asked = `${request.method} ${pathname}`;
    if (found.has(asked)) return found.get(asked);
    // That build is typed for undici's Request, of which it uses only the standard members.
    await app.handle(request as never);
    const match = matches.get(request);
    if (match?.name === asked) found.set(asked, match);
    return match;
  };
}
