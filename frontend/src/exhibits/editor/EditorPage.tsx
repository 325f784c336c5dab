import { useState } from "react";
import { Navigate, useParams, useSearchParams } from "react-router";

import { api, type Schemas } from "../../api/client";
import { ErrorAlert } from "../../components/ErrorAlert";
import { Loaded } from "../../components/Loaded";
import { Loading } from "../../components/Loading";
import { type Exhibit, useExhibitAddress } from "../exhibit";
import { draftOf } from "./draft";
import { Editor } from "./Editor";

/** `?version=` opens an earlier marking, and `?channel=` starts a first one on that channel. */
export default function EditorPage() {
  const { exhibitId = "" } = useParams();
  const { path } = useExhibitAddress(exhibitId);
  const query = api.useQuery(
    "get",
    "/api/cases/{case_id}/exhibits/{exhibit_id}",
    { params: { path } },
    { gcTime: 0 }, // an editor must start from the latest version, never from a remembered one
  );
  return (
    <Loaded query={query}>
      {(exhibit) =>
        exhibit.survey ? (
          <WithMarking key={exhibit.id} exhibit={exhibit} inspection={exhibit.survey} />
        ) : (
          <Navigate to={`/cases/${path.case_id}/exhibits`} replace />
        )
      }
    </Loaded>
  );
}

function WithMarking({
  exhibit,
  inspection,
}: {
  exhibit: Exhibit;
  inspection: Schemas["Inspection"];
}) {
  const [search] = useSearchParams();
  // Later saves, by anybody, must not replace what is being edited.
  const [latestVersion] = useState(exhibit.marking_version);
  const latest = useMarking(exhibit.id, latestVersion);
  const shown = useMarking(exhibit.id, Number(search.get("version")) || latestVersion);
  const unavailable = [latest, shown].find((query) => query.isEnabled && !query.data);
  if (unavailable)
    return unavailable.error ? <ErrorAlert error={unavailable.error} /> : <Loading />;
  const asked = Number(search.get("channel"));
  const channel = inspection.quality[asked - 1] ? asked : (inspection.only_channel ?? 1);
  const initial = draftOf(shown.data ?? { channel, speech: [], noise: [], tokens: [] });
  return (
    <Editor
      exhibit={exhibit}
      inspection={inspection}
      latest={latest.data ?? null}
      initial={initial}
    />
  );
}

function useMarking(exhibitId: string, version: number) {
  return api.useQuery(
    "get",
    "/api/cases/{case_id}/exhibits/{exhibit_id}/markings/{version}",
    { params: { path: { ...useExhibitAddress(exhibitId).path, version } } },
    { enabled: version > 0, staleTime: "static" },
  );
}
