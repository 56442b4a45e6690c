import { damaged, latin1 } from "../content.ts";
import { EXIF_PREFIX, exifWith, orientationOf, viewOf } from "./exif.ts";

const START_OF_SCAN = 0xda;
const END_OF_IMAGE = 0xd9;
const [APP0, APP1, APP15] = [0xe0, 0xe1, 0xef];
const COMMENT = 0xfe;
const FRAMES = [0xc0, 0xc1, 0xc2];
/** The only applications' segments that say how to show the picture: its colours. */
const COLOUR_SEGMENT = /^(ICC_PROFILE\0|Adobe)/;
/** A JFIF segment without a thumbnail. */
const JFIF = Uint8Array.fromHex("ffe000104a46494600010100000100010000");
/** The start of a segment that holds {@link exifWith}'s data. */
const EXIF_HEADER = Uint8Array.fromHex("ffe10022457869660000");
/** A larger photo would take more memory to turn than a file is allowed. */
const MAX_TURNED_PIXELS = 13_000_000;
const QUALITY = 90;

/**
 * A JPEG without its metadata, or the further pictures and video that phones put after its end. One
 * that lies on its side is turned, since many model servers ignore the note that says so.
 */
export async function cleanJpeg(bytes: Uint8Array): Promise<Uint8Array[]> {
  const view = viewOf(bytes);
  const kept: Uint8Array[] = [];
  let orientation: number | undefined;
  let pixels = Infinity;
  let at = 2;
  for (let marker; (marker = view.getUint8(at + 1)) !== END_OF_IMAGE;) {
    // Any number of fill bytes may come before a marker, and some cameras leave stray ones.
    if (bytes[at] !== 0xff || marker === 0xff) {
      at++;
      continue;
    }
    let end = at + 2 + view.getUint16(at + 2);
    if (marker === START_OF_SCAN) end = endOfScan(bytes, end);
    if (FRAMES.includes(marker)) pixels = view.getUint16(at + 5) * view.getUint16(at + 7);
    const label = latin1(bytes, at + 4, at + 16);
    if (marker === APP1 && label.startsWith(EXIF_PREFIX)) {
      orientation ??= orientationOf(bytes.subarray(at + 4, end));
    }
    const isData = marker === COMMENT || (marker >= APP0 && marker <= APP15);
    if (marker === APP0 && label.startsWith("JFIF\0")) kept.push(JFIF);
    else if (!isData || (marker !== COMMENT && COLOUR_SEGMENT.test(label))) {
      kept.push(bytes.subarray(at, end));
    }
    at = end;
  }
  if (!kept.some((segment) => segment[1] === START_OF_SCAN)) throw damaged();

  const picture = [bytes.subarray(0, 2), ...kept, bytes.subarray(at, at + 2)];
  if (!orientation) return picture;
  if (pixels <= MAX_TURNED_PIXELS) return [await turn(bytes.subarray(0, at + 2), orientation)];
  return picture.toSpliced(kept[0] === JFIF ? 2 : 1, 0, EXIF_HEADER, exifWith(orientation));
}

/** Where the next marker is. In a scan, 0xff is otherwise followed by 0 or a restart's number. */
function endOfScan(bytes: Uint8Array, from: number): number {
  for (let at = bytes.indexOf(0xff, from); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const next = bytes[at + 1]!;
    if (next !== 0 && (next & 0xf8) !== 0xd0) return at;
  }
  throw damaged();
}

async function turn(bytes: Uint8Array, orientation: number): Promise<Uint8Array> {
  const { default: { decode, encode } } = await import("jpeg-js");
  const { width, height, data } = decode(bytes, { useTArray: true });
  const source = new Uint32Array(data.buffer);
  const turned = new Uint32Array(source.length);
  const isSideways = orientation >= 5;
  const flipsX = [2, 3, 7, 8].includes(orientation);
  const flipsY = [3, 4, 6, 7].includes(orientation);
  for (let y = 0; y < height; y++) {
    const row = flipsY ? height - 1 - y : y;
    for (let x = 0; x < width; x++) {
      const column = flipsX ? width - 1 - x : x;
      turned[isSideways ? column * height + row : row * width + column] = source[y * width + x]!;
    }
  }
  const size = isSideways ? { width: height, height: width } : { width, height };
  return encode({ ...size, data: new Uint8Array(turned.buffer) }, QUALITY).data;
}
