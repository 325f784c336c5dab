import { Alert, Anchor, NativeSelect, Stack } from "@mantine/core";
import { useState } from "react";

import { api, type Schemas } from "../api/client";
import { ExportBundle } from "../bundles/ExportBundle";
import { useCase } from "../cases/useCase";
import { EmptyState } from "../components/EmptyState";
import { Loaded } from "../components/Loaded";
import { useInAddress } from "../components/useInAddress";
import { useIsKept } from "../kept/store";
import { Conversation } from "./Conversation";
import { typedReport } from "./fields";
import { stands, stateOf } from "./report";
import { ReportDocuments } from "./ReportDocuments";
import { ReportForm } from "./ReportForm";
import { ReportStatus } from "./ReportStatus";

type Props = Schemas["CaseReports"] & {
  typed: boolean;
  writing: boolean;
  setWriting: (writing: boolean) => void;
};

function Reports({ reports, analyses, reviewers, typed, writing, setWriting }: Props) {
  const { can_edit } = useCase();
  const [chosenId, setChosenId] = useInAddress("version");
  const latest = reports[0];
  const report = reports.find((each) => each.id === chosenId) ?? latest;
  const standing = reports.find(stands);
  const done = () => {
    setWriting(false);
    setChosenId("");
  };

  if (can_edit && (!latest || ((writing || typed) && latest.state !== "in_review"))) {
    return <ReportForm analyses={analyses} report={latest} onDone={done} />;
  }
  if (!report) {
    return (
      <EmptyState title="No report">The case's practitioners have not written one.</EmptyState>
    );
  }
  return (
    <>
      {can_edit && typed && (
        <Alert color="orange" title="The report was sent without what you have typed">
          Your text is kept in this browser tab. Withdraw the report to go on with it.
        </Alert>
      )}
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
  // Beside the query, so that the form closes on the revision that it saved.
  const typed = useIsKept(typedReport(id));
  const [writing, setWriting] = useState(false);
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
      <Loaded query={reports}>
        {(data) => <Reports {...data} {...{ typed, writing, setWriting }} />}
      </Loaded>
      {!purged_at && <ExportBundle caseId={id} />}
    </Stack>
  );
}
