import * as v from "valibot";
import type { FileStorage, UploadedFile } from "../../api/files.ts";
import { notFound, Refusal } from "../../errors.ts";
import { readAudited } from "../../files/audit.ts";
import { MAX_NAME_LENGTH } from "../../files/limits.ts";
import { maskPieces, previewPieces, withName } from "../../files/masking.ts";
import { isImage } from "../../files/parts.ts";
import { readPieces, readText } from "../../store/file_pieces.ts";
import { deleteFile, findFiles, readStorage } from "../../store/files.ts";
import { readOwnPlaceholders } from "../../store/placeholders.ts";
import { characters, readId, readQuery, uuid } from "../input.ts";
import { downloadHeaders, longReply } from "../long_replies.ts";
import { actingOf, ok, type Services, type UserCall, type UserRoutes } from "../route.ts";
import { readUpload } from "../upload_body.ts";
import { countPreview } from "./guard.ts";

const uploadSchema = v.object({
  name: v.pipe(
    v.string(),
    // A name is one line, and cannot pass for another by turning its letters round.
    v.transform((name) => name.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, " ").trim()),
    characters(MAX_NAME_LENGTH),
  ),
});
const previewSchema = v.object({ conversationId: v.optional(uuid) });

/** The caller's own files. */
export const fileRoutes: UserRoutes = {
  async "POST /api/files"({ request, url, caller }, services) {
    const { catalogue, clock, draining, logins, uploads } = services;
    const { name } = readQuery(url, uploadSchema);
    const takesImages = (await catalogue.offered(caller.groups)).some(({ images }) => images);
    async function receive(): Promise<Uint8Array> {
      const bytes = await readUpload(request, clock, draining);
      // The body may have been held back until the login had ended.
      if (!await logins.callerOf(request)) throw new Refusal(401, "not signed in");
      return bytes;
    }
    const upload = { user: caller.user, name, takesImages, receive, signal: request.signal };
    return Response.json(await uploads.take(upload), { status: 201 });
  },

  async "GET /api/files"({ caller }, { config, database }) {
    const storage = await readStorage(database, caller.user);
    const limitBytes = config.limits.storageBytes;
    return Response.json({ ...storage, limitBytes } satisfies FileStorage);
  },

  async "GET /api/files/:id"(call, services) {
    const file = await ownFile(call, services);
    return sendBytes(readPieces(services.database, file.id, "original", file.size), file);
  },

  async "GET /api/files/:id/preview"(call, services) {
    const { database, policy } = services;
    countPreview(call.caller, services);
    const { conversationId: id } = readQuery(call.url, previewSchema);
    const file = await ownFile(call, services);
    const placeholders = id && await readOwnPlaceholders(database, { id, user: call.caller.user });
    const text = withName(file.name, readText(database, file.id, file.textBytes));
    const masking = policy.masking(placeholders || []);
    return Response.json(
      await previewPieces(maskPieces(text, masking, policy), call.request.signal),
    );
  },

  async "DELETE /api/files/:id"({ id, caller }, { database }) {
    return await deleteFile(database, caller.user, readId(id, "file")) ? ok() : notFound("file");
  },
};

/** Everyone's files, each reading of which is recorded. */
export const auditedFileRoutes: UserRoutes = {
  async "GET /api/admin/conversations/:id/files/:fileId"(call, services) {
    const [id, fileId] = [readId(call.id, "conversation"), readId(call.fileId, "file")];
    const content = await readAudited(actingOf(call, services), services.policy, id, fileId);
    // The file's own name may hold a value, so the download goes by its id.
    if ("text" in content) {
      return longReply(content.text, downloadHeaders("text/plain", `${fileId}.txt`));
    }
    return sendBytes(content.image, {
      ...content,
      name: `${fileId}.${content.type.split("/")[1]}`,
    });
  },
};

async function ownFile({ id, caller }: UserCall, { database }: Services): Promise<UploadedFile> {
  const [file] = await findFiles(database, caller.user, [readId(id, "file")]);
  return file ?? notFound("file");
}

/** A download that no browser runs or shows as a page. Only an image says what it is. */
function sendBytes(
  pieces: AsyncGenerator<Uint8Array>,
  file: Pick<UploadedFile, "name" | "type" | "size">,
): Response {
  const headers = new Headers(downloadHeaders(file.type, file.name));
  headers.set("content-type", isImage(file) ? file.type : "application/octet-stream");
  headers.set("content-security-policy", "default-src 'none'; sandbox");
  headers.set("cross-origin-resource-policy", "same-origin");
  return new Response(ReadableStream.from(pieces), { headers });
}
