/** Answers a request for the page or one of its assets, and gives `undefined` for any other. */
export type Page = (
  request: Request,
  pathname: string,
) => Response | undefined | Promise<Response | undefined>;

/** Serves the web page. */
export function createPage(): Page {
  return () => undefined;
}
