import { useEffect, useState } from "react";

import { api, ApiError, client, type Schemas } from "../../api/client";
import { forget, keep } from "../../kept/store";
import { useMarkingAddress } from "../exhibit";
import { combined, type Draft, draftOf, sameDraft } from "./draft";
import type { EditorState } from "./useEditor";

type Marking = Schemas["MarkingOut"];
export type Saving = ReturnType<typeof useSaving>;
export interface Unsaved {
  draft: Draft;
  baseVersion: number;
}
export const unsavedMarking = (markingId: string) => `marking ${markingId}`;

/** The base is the latest version that this editor has seen. A save names it, and so overwrites none. */
export function useSaving(exhibitId: string, editor: EditorState, latest: Marking | null) {
  const { path, query, markedIn } = useMarkingAddress(exhibitId);
  const [base, setBase] = useState(latest);
  const [theirs, setTheirs] = useState<Marking | null>(null);
  const mutation = api.useMutation("post", "/api/cases/{case_id}/exhibits/{exhibit_id}/markings", {
    meta: { inline: true },
  });
  const { draft } = editor;
  const saved: Draft = base ?? { channel: draft.channel, speech: [], noise: [], tokens: [] };
  const changed = !sameDraft(draft, saved);
  const unsaved = changed && editor.mayEdit;
  const key = unsavedMarking(query.marking_id);
  useEffect(() => {
    keep(key, unsaved ? ({ draft, baseVersion: base?.version ?? 0 } satisfies Unsaved) : undefined);
  }, [key, unsaved, draft, base]);

  const fetchVersion = async (version: number) => {
    const params = { path: { ...path, version }, query };
    const url = "/api/cases/{case_id}/exhibits/{exhibit_id}/markings/{version}";
    return (await client.GET(url, { params })).data!;
  };
  const onError = async (error: unknown) => {
    if (!(error instanceof ApiError && error.status === 409)) return;
    const now = await client.GET("/api/cases/{case_id}/exhibits/{exhibit_id}", {
      params: { path },
    });
    setTheirs(await fetchVersion(markedIn(now.data!)!.marking_version));
    mutation.reset();
  };
  const saveOn = (earlier: Marking | null) =>
    mutation.mutate(
      { params: { path, query }, body: { base_version: earlier?.version ?? 0, ...draft } },
      { onSuccess: setBase, onError: (error) => void onError(error).catch(() => null) },
    );
  return {
    base,
    changed,
    unsaved,
    discard: () => forget(key),
    pending: mutation.isPending,
    error: mutation.error,
    fetchVersion,
    save: () => {
      if (unsaved && !mutation.isPending) saveOn(base);
    },
    /** The version that somebody else saved meanwhile, and the ways on from there. */
    conflict: theirs && {
      theirs,
      dismiss: () => setTheirs(null),
      keepMine: () => {
        setTheirs(null);
        saveOn(theirs);
      },
      combine: () => {
        editor.edit(combined(saved, draft, draftOf(theirs)));
        setBase(theirs);
        setTheirs(null);
      },
    },
  };
}
