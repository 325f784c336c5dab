import { Button, Group, Stack, Text, Textarea } from "@mantine/core";

import { api, type Schemas } from "../api/client";
import { useCase } from "../cases/useCase";
import { formatDateTime } from "../components/format";
import { Section } from "../components/Section";
import { useKept } from "../kept/store";
import { REPORT, type Report, useReportAddress } from "./report";

const DEEDS: Record<Schemas["RemarkOut"]["kind"], string> = {
  comment: "commented",
  sent: "sent it for review",
  withdrawn: "withdrew it from review",
  returned: "returned it",
  approved: "approved it",
  discarded: "discarded it",
};

export function Conversation({ report }: { report: Report }) {
  const { path } = useReportAddress(report);
  const open = !useCase().closed_at && !["issued", "discarded"].includes(report.state);
  const comment = api.useMutation("post", `${REPORT}/comments`);
  const [text, setText] = useKept(`comment ${report.id}`, "");
  const add = () =>
    comment.mutate({ params: { path }, body: { text } }, { onSuccess: () => setText("") });
  if (report.conversation.length === 0) return null;

  return (
    <Section title="Comments">
      <Stack gap="sm">
        {report.conversation.map((remark) => (
          <div key={remark.id}>
            <Text size="sm">
              <Text component="bdi" fw={600} inherit={false} size="sm">
                {remark.author.name}
              </Text>{" "}
              {DEEDS[remark.kind]} on {formatDateTime(remark.created_at)}
            </Text>
            {remark.text && (
              <Text dir="auto" style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}>
                {remark.text}
              </Text>
            )}
          </div>
        ))}
        {open && (
          <Group align="flex-end" gap="xs">
            <Textarea
              label="New comment"
              flex="1 1 16rem"
              autosize
              maxLength={2000}
              dir="auto"
              value={text}
              onChange={(event) => setText(event.currentTarget.value)}
            />
            <Button
              variant="default"
              disabled={!text.trim()}
              loading={comment.isPending}
              onClick={add}
            >
              Add comment
            </Button>
          </Group>
        )}
      </Stack>
    </Section>
  );
}
