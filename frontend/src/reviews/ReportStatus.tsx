import { Alert, Button, Group, List, NativeSelect, Stack, Text, Textarea } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import { useState } from "react";

import { api, type Schemas } from "../api/client";
import { useUser } from "../api/session";
import { useCase } from "../cases/useCase";
import { ConfirmButton } from "../components/ConfirmButton";
import { formatDateTime } from "../components/format";
import { Section } from "../components/Section";
import { REPORT, type Report, STATES, useReportAddress } from "./report";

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
    issued: `${reviewer?.name} approved it on ${issued}. ${replaced_by ? `Report ${replaced_by} has replaced it.` : "It can never change. An amendment is a new version."}`,
  }[state];
}

function Sending({ report, reviewers, onWrite }: Props) {
  const { path } = useReportAddress(report);
  const send = api.useMutation("post", `${REPORT}/send`);
  const discard = api.useMutation("delete", REPORT);
  const unnamed = api.useQuery("get", "/api/laboratory").data?.name === "";
  const [chosen, setChosen] = useState(report.reviewer?.id);
  const reviewer = reviewers.find((person) => person.id === chosen) ?? reviewers[0];
  return (
    <Stack>
      {unnamed && (
        <Alert color="gray" title="The report does not name your laboratory">
          Ask the lab admin to enter its name and logo under Laboratory before you send this.
        </Alert>
      )}
      {reviewer ? (
        <NativeSelect
          label="Reviewer"
          description="Only people who have done no work on this case are listed."
          maw={420}
          value={reviewer.id}
          onChange={(event) => setChosen(event.currentTarget.value)}
          data={reviewers.map(({ id, name, username }) => ({
            value: id,
            label: `${name} (${username})`,
          }))}
        />
      ) : (
        <Text size="sm">
          Nobody can review this yet. Ask the lab admin to give the reviewer role to somebody who
          has done no work on this case.
        </Text>
      )}
      <Group gap="xs">
        <Button
          disabled={!reviewer || report.obstacles.length > 0}
          loading={send.isPending}
          onClick={() =>
            reviewer &&
            send.mutate({
              params: { path },
              body: { reviewer_id: reviewer.id, revision: report.revision },
            })
          }
        >
          Send for review
        </Button>
        <Button variant="default" onClick={onWrite}>
          Edit the report
        </Button>
        {!report.sent_at && (
          <ConfirmButton
            title="Discard this draft?"
            message="The text that you wrote for it will be lost."
            color="red"
            onConfirm={() => discard.mutate({ params: { path } })}
          >
            Discard the draft
          </ConfirmButton>
        )}
      </Group>
    </Stack>
  );
}

function Deciding({ report }: { report: Report }) {
  const { path } = useReportAddress(report);
  const approve = api.useMutation("post", `${REPORT}/approve`);
  const giveBack = api.useMutation("post", `${REPORT}/return`);
  const [text, setText] = useState("");
  const decision = { params: { path }, body: { revision: report.revision, text } };
  return (
    <Stack>
      <Textarea
        label="Your note"
        description="Needed if you return the report. It stays with the case, and is not printed."
        autosize
        minRows={2}
        maxLength={2000}
        dir="auto"
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
      />
      <Group gap="xs">
        {report.obstacles.length === 0 && (
          <ConfirmButton
            title="Approve and issue this report?"
            message="It will name you as its reviewer, and can never be changed."
            variant="filled"
            loading={approve.isPending}
            onConfirm={() => approve.mutate(decision)}
          >
            Approve and issue
          </ConfirmButton>
        )}
        <Button
          variant="default"
          loading={giveBack.isPending}
          onClick={() => giveBack.mutate(decision)}
        >
          Return for changes
        </Button>
      </Group>
    </Stack>
  );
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
    <Section title={`${STATES[report.state]}: report ${report.identifier}`}>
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
        {onWrite && !issued && !inReview && <Sending {...props} />}
        {inReview && mine && <Deciding report={report} />}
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
