import { ICON, SCRIPT, STYLES } from "./compiled.ts";
import { readLibraries } from "./libraries.ts";
import { createResource, digest, fingerprint, type Resource } from "./resource.ts";

/** All that a browser loads. */
export interface Site {
  /** The one HTML document, which every route of the page gets. */
  document: Resource;
  /** Scripts, styles and the icon, by path. A path changes with its content. */
  assets: Map<string, Resource>;
}

const JAVASCRIPT = "text/javascript";

/** Puts the site together from the compiled page and the installed libraries. */
export async function assembleSite(): Promise<Site> {
  const assets = new Map<string, Resource>();

  /** Adds files that may import each other, and gives their folder. */
  async function publish(type: string, files: Iterable<[string, string]>): Promise<string> {
    const folder = `/assets/${await fingerprint(JSON.stringify([...files]))}/`;
    const headers = commonHeaders(type, "public, max-age=31536000, immutable");
    for (const [name, text] of files) {
      assets.set(folder + name, await createResource(text, headers));
    }
    return folder;
  }

  async function publishFile(type: string, name: string, text: string): Promise<string> {
    return await publish(type, [[name, text]]) + name;
  }

  const imports: Record<string, string> = {};
  const preloads: string[] = [];
  for (const { entries, files, lazy } of readLibraries()) {
    const folder = await publish(JAVASCRIPT, files);
    for (const [specifier, path] of entries) imports[specifier] = folder + path;
    if (!lazy) preloads.push(...files.keys().map((path) => folder + path));
  }
  const importMap = JSON.stringify({ imports });

  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<meta name="color-scheme" content="light dark">
<title>Gatehouse</title>
<link rel="icon" href="${await publishFile("image/svg+xml", "icon.svg", ICON)}">
<link rel="stylesheet" href="${await publishFile("text/css", "page.css", STYLES)}">
<script type="importmap">${importMap}</script>
<script type="module" src="${await publishFile(JAVASCRIPT, "page.js", SCRIPT)}"></script>
${preloads.map((path) => `<link rel="modulepreload" href="${path}">`).join("\n")}
<noscript>Gatehouse needs JavaScript. Allow it for this site, then reload.</noscript>
<div id="app"></div>
`;
  const document = await createResource(html, {
    ...commonHeaders("text/html", "no-cache"),
    "content-security-policy": await contentSecurityPolicy(importMap),
    "cross-origin-opener-policy": "same-origin",
    "permissions-policy": "camera=(), geolocation=(), microphone=()",
    // Not "no-referrer", under which browsers may send `Origin: null` with the page's own writes.
    "referrer-policy": "same-origin",
    "x-frame-options": "DENY",
  });
  return { document, assets };
}

function commonHeaders(type: string, caching: string): Record<string, string> {
  return {
    "content-type": `${type}; charset=utf-8`,
    "cache-control": caching,
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
  };
}

async function contentSecurityPolicy(importMap: string): Promise<string> {
  return [
    "default-src 'none'",
    // An import map can only be inline.
    `script-src 'self' 'sha256-${(await digest(importMap)).toBase64()}'`,
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}
