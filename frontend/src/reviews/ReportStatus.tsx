import { Alert, Button, Group, List, Stack, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";

import { api, type Schemas } from "../api/client";
import { useUser } from "../api/session";
import { useCase } from "../cases/useCase";
import { formatDateTime } from "../components/format";
import { Section } from "../components/Section";
import { Deciding } from "./Deciding";
import { REPORT, type Report, stateOf, useReportAddress } from "./report";
import { Sending } from "./Sending";

interface Props {
  report: Report;
  reviewers: Schemas["Person"][];
  /** Present for those who may edit or amend this version. */
  onWrite?: () => void;
}

function standing({ state, reviewer, sent_by, sent_at, issued_at, replaced_by }: Report): string {
  const sent = sent_at ? formatDateTime(sent_at) : "";
  const issued = issued_at ? formatDateTime(issued_at) : "";
  return {
    draft: "The draft below follows the case as it changes. Sending it to a reviewer freezes it.",
    returned: `${reviewer?.name} asked for changes. Their comments are below.`,
    in_review: `${sent_by?.name} sent it to ${reviewer?.name} on ${sent}. If approved, it is issued exactly as it stands below.`,
    issued: `${reviewer?.name} approved it on ${issued}. ${replaced_by ? `Report ${replaced_by} has replaced it.` : "It stands, and can never change. An amendment is a new version."}`,
    discarded: "This amendment was never issued. Only its comments are kept.",
  }[state];
}

export function ReportStatus(props: Props) {
  const { report, onWrite } = props;
  const { path } = useReportAddress(report);
  const { is_reviewer, closed_at } = useCase();
  const mine = useUser().id === report.reviewer?.id && is_reviewer && !closed_at;
  const withdraw = api.useMutation("post", `${REPORT}/withdraw`);
  const issued = report.state === "issued";
  const inReview = report.state === "in_review";
  return (
    <Section title={`${stateOf(report)}: report ${report.identifier}`}>
      <Stack>
        <Text size="sm">{standing(report)}</Text>
        {report.obstacles.length > 0 && (
          <Alert
            color="orange"
            icon={<IconAlertTriangle />}
            title={
              issued ? "It may need an amendment" : `It cannot be ${inReview ? "approved" : "sent"}`
            }
          >
            <List size="sm">
              {report.obstacles.map((obstacle) => (
                <List.Item key={obstacle}>{obstacle}</List.Item>
              ))}
            </List>
          </Alert>
        )}
        {onWrite && !issued && !inReview && <Sending {...props} onWrite={onWrite} />}
        {inReview && mine && <Deciding key={report.revision} report={report} />}
        {onWrite && (issued || (inReview && !mine)) && (
          <Group>
            <Button
              variant="default"
              loading={withdraw.isPending}
              onClick={issued ? onWrite : () => withdraw.mutate({ params: { path } })}
            >
              {issued ? "Write an amendment" : "Withdraw from review"}
            </Button>
          </Group>
        )}
      </Stack>
    </Section>
  );
}
