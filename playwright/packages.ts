// Archives for the tests, made and read by another library than Tela's.

import { unzipSync, zipSync } from "fflate";

export type Contents = Record<string, string | Buffer>;

export function zip(files: Contents): Buffer {
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]))),
  );
}

export function unzip(archive: Buffer): Record<string, Buffer> {
  return Object.fromEntries(Object.entries(unzipSync(archive)).map(([path, content]) => [path, Buffer.from(content)]));
}
