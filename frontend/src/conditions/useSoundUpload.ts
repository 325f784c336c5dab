import type { Schemas } from "../api/client";
import { useUpload } from "../api/upload";
import type { SoundKind } from "./steps";

export const caseQuery = (caseId?: string) => (caseId ? `?case_id=${caseId}` : "");

export function useSoundUpload(kind: SoundKind, caseId?: string) {
  const upload = useUpload<Schemas["SoundOut"]>();
  const send = (file: File, onSuccess?: (sound: Schemas["SoundOut"]) => void) =>
    upload.mutate(
      { url: `/api/sounds${caseQuery(caseId)}`, fields: { file, kind } },
      { onSuccess },
    );
  return { upload, send };
}
