import { Button, Checkbox, Group, Stack, Textarea } from "@mantine/core";
import { useState } from "react";

import { api } from "../api/client";
import { ConfirmButton } from "../components/ConfirmButton";
import { useKept } from "../kept/store";
import { REPORT, type Report, useReportAddress } from "./report";

export function Deciding({ report }: { report: Report }) {
  const { path } = useReportAddress(report);
  const approve = api.useMutation("post", `${REPORT}/approve`, { onSuccess: () => forget() });
  const giveBack = api.useMutation("post", `${REPORT}/return`, { onSuccess: () => forget() });
  const [text, setText, forget] = useKept(`decision ${report.id}`, "");
  const [confirmed, setConfirmed] = useState(false);
  const judged = report.analysis_ids.length > 0 && report.judgement !== "";
  const decision = { params: { path }, body: { revision: report.revision, text } };
  return (
    <Stack>
      {judged && (
        <Checkbox
          label="I confirm that the population and the conditions represent the case"
          description={
            <span dir="auto" style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}>
              The author's reasons: {report.judgement}
            </span>
          }
          checked={confirmed}
          onChange={(event) => setConfirmed(event.currentTarget.checked)}
        />
      )}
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
            disabled={judged && !confirmed}
            loading={approve.isPending}
            onConfirm={() =>
              approve.mutate({
                ...decision,
                body: { ...decision.body, confirms_judgement: confirmed },
              })
            }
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
