import { useState } from "react";
import { Navigate, useParams, useSearchParams } from "react-router";

import { api, type Schemas } from "../../api/client";
import { ErrorAlert } from "../../components/ErrorAlert";
import { Loaded } from "../../components/Loaded";
import { Loading } from "../../components/Loading";
import { kept } from "../../kept/store";
import { type Exhibit, useMarkingAddress } from "../exhibit";
import { draftOf } from "./draft";
import { Editor } from "./Editor";
import { type Unsaved, unsavedMarking } from "./useSaving";

/** `?version=` opens an earlier marking, and `?channel=` starts a first one on that channel. */
export default function EditorPage() {
  const { exhibitId = "" } = useParams();
  const { path, markedIn } = useMarkingAddress(exhibitId);
  const query = api.useQuery(
    "get",
    "/api/cases/{case_id}/exhibits/{exhibit_id}",
    { params: { path } },
    { gcTime: 0 }, // an editor must start from the latest version, never from a remembered one
  );
  return (
    <Loaded query={query}>
      {(exhibit) => {
        const marked = markedIn(exhibit);
        return exhibit.survey && marked ? (
          <WithMarking
            key={marked.id}
            exhibit={exhibit}
            inspection={exhibit.survey}
            marked={marked}
          />
        ) : (
          <Navigate to={`/cases/${path.case_id}/exhibits`} replace />
        );
      }}
    </Loaded>
  );
}

interface Props {
  exhibit: Exhibit;
  inspection: Schemas["Inspection"];
  marked: Schemas["MarkedSpeaker"];
}

function WithMarking({ exhibit, inspection, marked }: Props) {
  const [search] = useSearchParams();
  // Later saves, by anybody, must not replace what is being edited.
  const [unsaved] = useState(() => kept<Unsaved>(unsavedMarking(marked.id)));
  const [latestVersion] = useState(unsaved?.baseVersion ?? marked.marking_version);
  const latest = useMarking(exhibit.id, latestVersion);
  const shown = useMarking(exhibit.id, Number(search.get("version")) || latestVersion);
  const unavailable = [latest, shown].find((query) => query.isEnabled && !query.data);
  if (unavailable)
    return unavailable.error ? <ErrorAlert error={unavailable.error} /> : <Loading />;
  const asked = Number(search.get("channel"));
  const channel = inspection.quality[asked - 1] ? asked : (inspection.only_channel ?? 1);
  const initial =
    unsaved?.draft ?? draftOf(shown.data ?? { channel, speech: [], noise: [], tokens: [] });
  return (
    <Editor
      exhibit={exhibit}
      inspection={inspection}
      marked={marked}
      latest={latest.data ?? null}
      initial={initial}
    />
  );
}

function useMarking(exhibitId: string, version: number) {
  const { path, query } = useMarkingAddress(exhibitId);
  return api.useQuery(
    "get",
    "/api/cases/{case_id}/exhibits/{exhibit_id}/markings/{version}",
    { params: { path: { ...path, version }, query } },
    { enabled: version > 0, staleTime: "static" },
  );
}
