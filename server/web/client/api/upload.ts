import type { UploadedFile } from "../../../api/files.ts";
import { request } from "./http.ts";

/** A connection that takes no bytes for this long is given up. */
const STALL_MS = 30_000;
/** The server may need a minute for a file, and may have to wait for its turn. */
const READING_MS = 300_000;

/** Uploads a file once. `onProgress` gets the share of it that is sent, from 0 to 1. */
export async function upload(
  file: File,
  signal: AbortSignal,
  onProgress: (sent: number) => void,
): Promise<UploadedFile> {
  // Only XMLHttpRequest tells of an upload's progress in every browser.
  const send = (path: string, { headers }: RequestInit) =>
    new Promise<Response>((resolve, reject) => {
      const xhr = new XMLHttpRequest();
      const abort = () => xhr.abort();
      let timer = setTimeout(abort, STALL_MS);
      xhr.open("POST", path);
      new Headers(headers).forEach((value, name) => xhr.setRequestHeader(name, value));
      xhr.upload.onprogress = ({ loaded, total }) => {
        clearTimeout(timer);
        timer = setTimeout(abort, loaded < total ? STALL_MS : READING_MS);
        onProgress(loaded / total);
      };
      xhr.onloadend = () => {
        clearTimeout(timer);
        if (!xhr.status) return reject();
        const headers = { "content-type": xhr.getResponseHeader("content-type") ?? "" };
        resolve(new Response(xhr.response, { status: xhr.status, headers }));
      };
      signal.addEventListener("abort", abort);
      xhr.send(file);
    });
  const path = `/api/files?${new URLSearchParams({ name: file.name })}`;
  return (await request("POST", path, { send })).json();
}
