import { Alert, Anchor, NativeSelect, Stack } from "@mantine/core";
import { useState } from "react";

import { api, type Schemas } from "../api/client";
import { ExportBundle } from "../bundles/ExportBundle";
import { useCase } from "../cases/useCase";
import { EmptyState } from "../components/EmptyState";
import { Loaded } from "../components/Loaded";
import { Conversation } from "./Conversation";
import { stands, stateOf } from "./report";
import { ReportDocuments } from "./ReportDocuments";
import { ReportForm } from "./ReportForm";
import { ReportStatus } from "./ReportStatus";

function Reports({ reports, analyses, reviewers }: Schemas["CaseReports"]) {
  const { can_edit } = useCase();
  const [chosenId, setChosenId] = useState<string>();
  const [writing, setWriting] = useState(false);
  const latest = reports[0];
  const report = reports.find((each) => each.id === chosenId) ?? latest;
  const standing = reports.find(stands);
  const done = () => {
    setWriting(false);
    setChosenId(undefined);
  };

  if (!report) {
    return can_edit ? (
      <ReportForm analyses={analyses} onDone={done} />
    ) : (
      <EmptyState title="No report">The case's practitioners have not written one.</EmptyState>
    );
  }
  if (writing) return <ReportForm analyses={analyses} report={latest} onDone={done} />;
  return (
    <>
      {reports.length > 1 && (
        <NativeSelect
          label="Version"
          maw={420}
          value={report.id}
          onChange={(event) => setChosenId(event.currentTarget.value)}
          data={reports.map((each) => ({
            value: each.id,
            label: `${each.version}: ${each.identifier}, ${stateOf(each).toLowerCase()}${stands(each) ? ", and it stands" : ""}`,
          }))}
        />
      )}
      {standing && standing !== report && (
        <Alert
          color="blue"
          role="note"
          title={`Report ${standing.identifier} is the one that stands`}
        >
          {report === latest
            ? "This amendment replaces it only once it is approved. "
            : "You are looking at another version. "}
          <Anchor
            component="button"
            inherit
            underline="always"
            onClick={() => setChosenId(standing.id)}
          >
            Read the report that stands
          </Anchor>
        </Alert>
      )}
      <ReportStatus
        key={`${report.id} ${report.state}`}
        report={report}
        reviewers={reviewers}
        onWrite={can_edit && report === latest ? () => setWriting(true) : undefined}
      />
      <Conversation report={report} />
      {report.state !== "discarded" && (
        <ReportDocuments key={`${report.id} ${report.revision}`} report={report} />
      )}
    </>
  );
}

export default function ReportTab() {
  const { id, purged_at } = useCase();
  // A draft follows what colleagues do to the case, so none is ever shown from memory.
  const reports = api.useQuery(
    "get",
    "/api/cases/{case_id}/reports",
    {
      params: { path: { case_id: id } },
    },
    { gcTime: 0, refetchInterval: 15_000 },
  );
  return (
    <Stack maw="62rem">
      <Loaded query={reports}>{(data) => <Reports {...data} />}</Loaded>
      {!purged_at && <ExportBundle caseId={id} />}
    </Stack>
  );
}
