/** The requests of an import that carry files. The server remembers which have arrived. */

import { client, type Schemas } from "../../api/client";
import { upload } from "../../api/upload";
import { about } from "../usePopulation";

export type Draft = Schemas["ImportOut"];
/** The files of a dropped folder, by the path under which the server lists them. */
export type Dropped = Map<string, File>;
type OnProgress = (fraction: number) => void;

export const CHECKING = ["upload and check"];
const AT_ONCE = 3;
const BATCH = 200;

export function importUrl(populationId: string, step: string): string {
  return `/api/populations/${populationId}/import/${step}`;
}

export function byPath(files: (File & { path?: string })[]): Dropped {
  const pathOf = (file: File & { path?: string }) =>
    file.webkitRelativePath || file.path || file.name;
  return new Map(
    files.map((file) => [
      pathOf(file)
        .replaceAll("\\", "/")
        .replace(/^\.?\//, ""),
      file,
    ]),
  );
}

export async function listFolder(populationId: string, dropped: Dropped): Promise<Draft> {
  const files = [...dropped].map(([path, file]) => ({
    path,
    size_bytes: file.size,
    modified_ms: Math.round(file.lastModified),
  }));
  const { data } = await client.POST("/api/populations/{population_id}/import/folder", {
    params: about(populationId),
    body: { files },
  });
  return data as Draft;
}

/** Use one of the import's own files as its manifest. */
export async function chooseManifest(
  populationId: string,
  draft: Draft,
  dropped: Dropped,
  path: string,
) {
  const file = dropped.get(path);
  if (draft.source !== "folder") {
    await client.POST("/api/populations/{population_id}/import/description", {
      params: about(populationId),
      body: { manifest: path },
    });
  } else if (file) {
    await upload(importUrl(populationId, "manifest"), { file, path });
  } else {
    throw new Error("The browser no longer holds that file. Drop the folder again.");
  }
}

export async function uploadMissing(
  populationId: string,
  draft: Draft,
  dropped: Dropped,
  onProgress: OnProgress,
  signal: AbortSignal,
) {
  let sentBytes = 0;
  const send = async (path: string) => {
    const file = dropped.get(path);
    if (!file) throw new Error(`The dropped folder has no ${path}. Drop the whole folder again.`);
    let counted = 0;
    await upload(importUrl(populationId, "files"), { file, path }, (fraction) => {
      sentBytes += (fraction - counted) * file.size;
      counted = fraction;
      onProgress(sentBytes / Math.max(1, draft.bytes_to_upload));
    });
  };
  for (;;) {
    const { data } = await client.GET("/api/populations/{population_id}/import/missing-files", {
      params: { ...about(populationId), query: { limit: BATCH } },
    });
    const waiting = [...(data?.items ?? [])];
    if (waiting.length === 0) return;
    const work = async () => {
      try {
        for (let path = waiting.shift(); path && !signal.aborted; path = waiting.shift())
          await send(path);
      } finally {
        waiting.length = 0;
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    if (signal.aborted) return;
  }
}
