import { lazy, Suspense, useState } from "react";

import { api } from "../api/client";
import type { Condition, Place } from "./steps";

const ConditionEditor = lazy(() => import("./ConditionEditor"));

/** Opens the editor on a condition, on nothing, or on a chain proposed from an exhibit. */
export function useEditor(place: Place, onSaved?: (saved: Condition) => void) {
  const [opened, setOpened] = useState<{ condition: Condition | null; exhibitId?: string }>();
  const proposal = api.useMutation("post", "/api/cases/{case_id}/exhibits/{exhibit_id}/condition");
  const propose = (caseId: string, exhibitId: string) =>
    proposal.mutate(
      { params: { path: { case_id: caseId, exhibit_id: exhibitId } } },
      {
        onSuccess: (condition) => {
          onSaved?.(condition);
          setOpened({ condition, exhibitId });
        },
      },
    );
  const editor = opened && (
    <Suspense>
      <ConditionEditor
        condition={opened.condition}
        place={{ ...place, exhibitId: opened.exhibitId ?? place.exhibitId }}
        onSaved={onSaved}
        onClose={() => setOpened(undefined)}
      />
    </Suspense>
  );
  return {
    editor,
    open: (condition: Condition | null) => setOpened({ condition }),
    propose,
    proposingFrom: proposal.isPending ? proposal.variables.params.path.exhibit_id : undefined,
  };
}
