import type { Schemas } from "../api/client";
import { useCase } from "../cases/useCase";

export type Report = Schemas["ReportOut"];

export const REPORT = "/api/cases/{case_id}/reports/{report_id}";

const STATES: Record<Report["state"], string> = {
  draft: "Draft",
  in_review: "In review",
  returned: "Returned",
  issued: "Issued",
  discarded: "Discarded",
};

export function stateOf({ state, replaced_by }: Pick<Report, "state" | "replaced_by">): string {
  return replaced_by ? "Replaced" : STATES[state];
}

export function stands(report: Report): boolean {
  return report.state === "issued" && !report.replaced_by;
}

export function pictureUrl(caseId: string, sha256: string): string {
  return `/api/cases/${caseId}/pictures/${sha256}`;
}

/** A report's place in the API: as parameters, and as the start of its links. */
export function useReportAddress(report: Report) {
  const path = { case_id: useCase().id, report_id: report.id };
  return { path, url: `/api/cases/${path.case_id}/reports/${report.id}` };
}
