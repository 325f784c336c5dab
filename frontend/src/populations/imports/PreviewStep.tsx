import { Anchor, Button, Checkbox, Group, Progress, Stack, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";

import { api, client } from "../../api/client";
import { refetchAll } from "../../api/queries";
import { ErrorAlert } from "../../components/ErrorAlert";
import { formatBytes } from "../../components/format";
import { JobProgress } from "../../components/JobProgress";
import { Section } from "../../components/Section";
import { about } from "../usePopulation";
import { counted } from "../words";
import { RowTable } from "./RowTable";
import { CHECKING, type Draft, type Dropped, importUrl, uploadMissing } from "./transfer";

interface Props {
  populationId: string;
  draft: Draft;
  dropped: Dropped;
}

export function PreviewStep(props: Props) {
  const { populationId, draft } = props;
  const isChecked = draft.step === "admit";
  const admit = useAdmission(populationId);
  return (
    <Section
      title={isChecked ? "3. Checked rows" : "3. Preview"}
      description={
        isChecked
          ? "Every recording was decoded, and compared with the others and with the population."
          : "The check reads each recording, and finds unreadable files, duplicates and copies."
      }
    >
      <Stack gap="sm">
        <Text size="sm" role="status">
          <strong>
            {draft.speakers === 0
              ? "No new recordings"
              : `${counted(draft.ready + draft.flagged, "recording")} of ${counted(draft.speakers, "speaker")}`}
          </strong>{" "}
          {isChecked ? "can be imported." : "to check."}
          {draft.flagged > 0 &&
            ` Suspected copies among them, which analyses will not use: ${draft.flagged}.`}
          {draft.changed > 0 && ` Corrections: ${draft.changed}.`}
          {draft.present > 0 && ` In the population already: ${draft.present}.`}
          {draft.problems > 0 && (
            <>
              {" "}
              Rows with problems: <strong>{draft.problems}</strong>.{" "}
              <Anchor href={importUrl(populationId, "problems.csv")} size="sm">
                Download the problems
              </Anchor>
            </>
          )}
        </Text>
        {draft.unused_files > 0 && (
          <Text size="sm" c="dimmed">
            Left out because no row names them: {counted(draft.unused_files, "file")}, such as{" "}
            <bdi>{draft.unused_examples[0]}</bdi>.
          </Text>
        )}
        {isChecked ? <Admission {...props} admit={admit} /> : <Check {...props} />}
        {isChecked && draft.source === "server" && <CheckAgain populationId={populationId} />}
        <RowTable
          key={`${draft.ready} ${draft.problems}`}
          populationId={populationId}
          isChecked={isChecked}
          isEnding={admit.isPending || admit.isSuccess}
        />
      </Stack>
    </Section>
  );
}

function Check({ populationId, draft, dropped }: Props) {
  const [fraction, setFraction] = useState(0);
  const stop = useRef<AbortController>(null);
  useEffect(() => () => stop.current?.abort(), []);
  const mustUpload = draft.step === "upload";
  const check = useMutation({
    mutationKey: CHECKING,
    async mutationFn() {
      const { signal } = (stop.current = new AbortController());
      setFraction(0);
      if (mustUpload) await uploadMissing(populationId, draft, dropped, setFraction, signal);
      if (signal.aborted) return;
      await client.POST("/api/populations/{population_id}/import/check", {
        params: about(populationId),
      });
    },
    onError: refetchAll,
    meta: { inline: true },
  });
  const files = `${counted(draft.files_to_upload, "file")} (${formatBytes(draft.bytes_to_upload)})`;
  if (check.isPending && mustUpload) {
    return (
      <Group align="flex-end">
        <Stack gap={6} flex="1 1 240px">
          <Text size="sm">
            Uploading… {Math.min(100, Math.floor(100 * fraction))}%. Keep this page open.
          </Text>
          <Progress value={100 * fraction} aria-label="Upload" />
        </Stack>
        <Button size="xs" variant="default" onClick={() => stop.current?.abort()}>
          Pause
        </Button>
      </Group>
    );
  }
  if (mustUpload && dropped.size === 0) {
    return (
      <Text size="sm" fw={600}>
        Still to upload: {files}. Drop the same folder again above, to go on.
      </Text>
    );
  }
  return (
    <>
      {draft.job_id && <JobProgress jobId={draft.job_id} />}
      <ErrorAlert error={check.error} />
      {draft.step !== "checking" && (
        <Button w="fit-content" loading={check.isPending} onClick={() => check.mutate()}>
          {mustUpload ? `Upload and check ${files}` : "Check the recordings"}
        </Button>
      )}
    </>
  );
}

function CheckAgain({ populationId }: { populationId: string }) {
  const check = api.useMutation("post", "/api/populations/{population_id}/import/check");
  return (
    <Button
      w="fit-content"
      size="xs"
      variant="default"
      loading={check.isPending}
      onClick={() => check.mutate({ params: about(populationId) })}
    >
      Read the folder again
    </Button>
  );
}

function useAdmission(populationId: string) {
  const navigate = useNavigate();
  return api.useMutation("post", "/api/populations/{population_id}/import/admission", {
    onSuccess({ recordings, corrected }) {
      notifications.show({
        message: [
          recordings > 0 && `Imported ${counted(recordings, "recording")}.`,
          corrected > 0 && `Corrected ${counted(corrected, "recording")}.`,
        ]
          .filter(Boolean)
          .join(" "),
        closeButtonProps: { "aria-label": "Dismiss" },
      });
      void navigate(`/populations/${populationId}`);
    },
    onError: refetchAll,
  });
}

function Admission({
  populationId,
  draft,
  admit,
}: Props & { admit: ReturnType<typeof useAdmission> }) {
  const [agreed, setAgreed] = useState(false);
  const count = draft.ready + draft.flagged;
  const [applies, setApplies] = useState(true);
  const corrections = applies ? draft.changed : 0;
  if (count + draft.changed === 0)
    return (
      <Text size="sm" fw={600}>
        There is nothing new to import. Correct the rows, or discard this import.
      </Text>
    );
  return (
    <Group>
      <Button
        disabled={(draft.problems > 0 && !agreed) || count + corrections === 0}
        loading={admit.isPending}
        onClick={() =>
          admit.mutate({
            params: about(populationId),
            body: { leave_out: draft.problems, corrections: applies ? "apply" : "ignore" },
          })
        }
      >
        {count > 0 || !corrections
          ? `Import ${counted(count, "recording")}`
          : `Apply ${counted(corrections, "correction")}`}
      </Button>
      {draft.changed > 0 && count > 0 && (
        <Checkbox
          label={`Apply the ${counted(draft.changed, "correction")} listed below`}
          checked={applies}
          onChange={(event) => setApplies(event.currentTarget.checked)}
        />
      )}
      {draft.problems > 0 && (
        <Checkbox
          label={`Leave out the ${counted(draft.problems, "row")} with problems`}
          checked={agreed}
          onChange={(event) => setAgreed(event.currentTarget.checked)}
        />
      )}
    </Group>
  );
}
