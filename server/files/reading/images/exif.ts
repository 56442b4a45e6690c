// Of a camera's data, only the orientation matters to a picture. The data is a TIFF (CIPA DC-008).
import { latin1 } from "../content.ts";

const ORIENTATION = 0x0112;
const ENTRY_BYTES = 12;

/** What some formats put before the data. */
export const EXIF_PREFIX = "Exif\0\0";

/** The orientation that the data gives, from 2 to 8; `undefined` if it is upright or unreadable. */
export function orientationOf(exif: Uint8Array): number | undefined {
  const tiff = latin1(exif, 0, 6) === EXIF_PREFIX ? exif.subarray(6) : exif;
  if (tiff.length < 8) return undefined;
  const view = viewOf(tiff);
  const isLittleEndian = latin1(tiff, 0, 2) === "II";
  const first = view.getUint32(4, isLittleEndian) + 2;
  if (first > tiff.length) return undefined;
  const end = Math.min(
    tiff.length,
    first + view.getUint16(first - 2, isLittleEndian) * ENTRY_BYTES,
  );
  for (let at = first; at + ENTRY_BYTES <= end; at += ENTRY_BYTES) {
    if (view.getUint16(at, isLittleEndian) !== ORIENTATION) continue;
    const orientation = view.getUint16(at + 8, isLittleEndian);
    return orientation >= 2 && orientation <= 8 ? orientation : undefined;
  }
}

/** Data that gives an orientation and nothing else: a big-endian TIFF with one entry. */
export function exifWith(orientation: number): Uint8Array {
  return Uint8Array.fromHex(`4d4d002a0000000800010112000300000001000${orientation}000000000000`);
}

/** A view of just these bytes. Reading past them throws, which marks the file as damaged. */
export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
