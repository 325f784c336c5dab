import { Alert, Button, Group, List, NativeSelect, Stack, Text } from "@mantine/core";
import { useState } from "react";

import { api, type Schemas } from "../api/client";
import { refetchAll } from "../api/queries";
import { ConfirmButton } from "../components/ConfirmButton";
import { REPORT, type Report, useReportAddress } from "./report";

interface Props {
  report: Report;
  reviewers: Schemas["Person"][];
  onWrite: () => void;
}

export function Sending({ report, reviewers, onWrite }: Props) {
  const { path } = useReportAddress(report);
  const send = api.useMutation("post", `${REPORT}/send`, { onError: refetchAll });
  const discard = api.useMutation("delete", REPORT);
  const [read, setRead] = useState(report.revision);
  const unread = read !== report.revision;
  const [chosen, setChosen] = useState(report.reviewer?.id);
  const reviewer = reviewers.find((person) => person.id === chosen) ?? reviewers[0];
  return (
    <Stack>
      {unread && (
        <Alert color="orange" title="The draft has changed while you had it open">
          <Text size="sm">The case or the report was edited. The draft below is the new one.</Text>
          <Button variant="default" size="xs" mt="xs" onClick={() => setRead(report.revision)}>
            I have read it again
          </Button>
        </Alert>
      )}
      {report.gaps.length > 0 && (
        <Alert color="gray" role="note" title="A court or an assessor will also expect">
          <List size="sm">
            {report.gaps.map((gap) => (
              <List.Item key={gap}>{gap}</List.Item>
            ))}
          </List>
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
          disabled={!reviewer || unread || report.obstacles.length > 0}
          loading={send.isPending}
          onClick={() =>
            reviewer &&
            send.mutate({
              params: { path },
              body: { reviewer_id: reviewer.id, revision: read },
            })
          }
        >
          Send for review
        </Button>
        <Button variant="default" onClick={onWrite}>
          Edit the report
        </Button>
        {(!report.sent_at || report.amends) && (
          <ConfirmButton
            title="Discard this draft?"
            message={[
              report.sent_at
                ? "It has been in review, so its comments stay with the case."
                : "The text that you wrote for it will be lost.",
              report.amends && `Report ${report.amends} goes on standing.`,
            ]
              .filter(Boolean)
              .join(" ")}
            color="red"
            onConfirm={() => discard.mutate({ params: { path } })}
          >
            Discard the {report.amends ? "amendment" : "draft"}
          </ConfirmButton>
        )}
      </Group>
    </Stack>
  );
}
