import { useUser } from "../api/session";
import { useCase } from "../cases/useCase";
import { useKeptForm } from "../kept/useKeptForm";
import type { Report } from "./report";

export const typedReport = (caseId: string) => `report ${caseId}`;

/** The report form's values: those of the draft to edit, or of the issued report to amend. */
export function useReportFields(report: Report | undefined, usable: string[]) {
  const user = useUser();
  const draft = report?.state === "issued" ? undefined : report;
  const chosen = report?.analysis_ids ?? usable.slice(-1);
  return useKeptForm(typedReport(useCase().id), {
    initialValues: {
      kind: chosen.length > 0 ? "evaluated" : "none",
      analysis_ids: chosen,
      no_evaluation_reason: report?.no_evaluation_reason ?? "",
      judgement: report?.judgement ?? "",
      background: report?.background ?? "",
      remarks: report?.remarks ?? "",
      amendment_reason: draft?.amendment_reason ?? "",
      customer: report?.customer ?? "",
      request: report?.request ?? "",
      received_on: report?.received_on ?? "",
      author_id: draft?.author.id ?? user.id,
      template_id: report?.template_id ?? "",
      sections: report?.sections ?? [],
    },
    validate: {
      analysis_ids: (ids, { kind }) =>
        kind === "evaluated" && !ids.some((id) => usable.includes(id))
          ? "Choose at least one analysis."
          : null,
    },
  });
}

export type ReportFields = ReturnType<typeof useReportFields>;
