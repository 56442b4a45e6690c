// What a sheet shows beside its cells.
import type { Package } from "./package.ts";

/** A sheet's remarks, each on a line, and whether it has pictures or charts too. */
export interface Remarks {
  lines: string[];
  hasPictures: boolean;
}

/** Reads the comments and text boxes of the sheet at `path`. */
export async function readRemarks(parts: Package, path: string): Promise<Remarks> {
  const remarks: Remarks = { lines: [], hasPictures: false };
  // Threaded comments are passed over, because Excel repeats each among the plain ones.
  for (const link of await parts.relationshipsOf(path)) {
    if (link.type !== "comments" && link.type !== "drawing") continue;
    let [label, text] = ["", ""];
    await parts.visit(link.path, {
      open(name, { ref }) {
        if (name === "comment") [label, text] = [`Comment on ${ref}`, ""];
        else if (name === "txBody") [label, text] = ["Text box", ""];
        else if (name === "p" || name === "br") text += "\n";
        else if (name === "pic" || name === "graphicFrame") remarks.hasPictures = true;
      },
      text: (more, parent) => parent === "t" && (text += more),
      close(name) {
        if (name !== "comment" && name !== "txBody") return;
        if (text.trim()) remarks.lines.push(`[${label}: ${text.trim()}]\n`);
      },
    }, ["Fallback", "rPh"]);
  }
  return remarks;
}
