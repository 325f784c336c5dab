import { Anchor, Badge, Button, Group, Modal, Paper, Stack, Text, Title } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconCheck } from "@tabler/icons-react";

import { api } from "../api/client";
import { useCase } from "../cases/useCase";
import { ConfirmButton } from "../components/ConfirmButton";
import { ErrorAlert } from "../components/ErrorAlert";
import { formatBytes, formatDate, formatDateTime, formatDuration } from "../components/format";
import { JobProgress } from "../components/JobProgress";
import { DetailsForm } from "./DetailsForm";
import { type Exhibit, useExhibitAddress } from "./exhibit";
import { useProposals } from "./lanes/useProposals";
import { MarkedSpeakers } from "./MarkedSpeakers";
import { SpeechSummary } from "./SpeechSummary";

/** In a long list it is `folded` at first. */
export function ExhibitCard({ exhibit, folded }: { exhibit: Exhibit; folded: boolean }) {
  const [unfolded, { toggle }] = useDisclosure();
  const whole = unfolded || !folded;
  const { path, url } = useExhibitAddress(exhibit.id);
  const editable = useCase().can_edit;
  const [editing, details] = useDisclosure();
  const remove = api.useMutation("delete", "/api/cases/{case_id}/exhibits/{exhibit_id}");
  const { label: name, survey: inspection } = exhibit;
  return (
    <Paper component="article" aria-label={name} withBorder p="sm">
      <Stack gap="sm">
        <Group justify="space-between" align="flex-start" gap="xs">
          <Stack gap={2} flex="1 1 260px" miw={0}>
            <Group gap="xs">
              <Title order={3} style={{ overflowWrap: "anywhere" }}>
                <bdi>{name}</bdi>
              </Title>
              <Status exhibit={exhibit} />
            </Group>
            <Text size="sm" c="dimmed">
              {!whole && (
                <>
                  <bdi>{exhibit.speakers.map((each) => each.speaker).join(", ")}</bdi> ·{" "}
                </>
              )}
              {summary(exhibit)}
            </Text>
          </Stack>
          {folded && (
            <Button size="xs" variant="default" aria-expanded={unfolded} onClick={toggle}>
              {unfolded ? "Show less" : "Listen and mark"}
            </Button>
          )}
          {editable && (
            <Group gap="xs">
              <Button size="xs" variant="default" onClick={details.open}>
                Edit details
              </Button>
              <ConfirmButton
                size="xs"
                title="Remove this exhibit?"
                message={`${name} and its markings are erased. The history keeps a note of it.`}
                loading={remove.isPending}
                onConfirm={() => remove.mutate({ params: { path } })}
              >
                Remove
              </ConfirmButton>
            </Group>
          )}
        </Group>
        {inspection ? (
          whole && (
            <>
              <MarkedSpeakers exhibit={exhibit} />
              <SpeechSummary exhibit={exhibit} inspection={inspection} />
            </>
          )
        ) : exhibit.job_id ? (
          <JobProgress jobId={exhibit.job_id} />
        ) : (
          <ErrorAlert error={exhibit.refusal} />
        )}
        <Text size="xs" c="dimmed" hidden={!whole} style={{ overflowWrap: "anywhere" }}>
          Uploaded by <bdi>{exhibit.uploaded_by}</bdi> on {formatDateTime(exhibit.created_at)}.{" "}
          <Anchor inherit href={`${url}/original`} download data-streamed>
            Original file
          </Anchor>
          , {formatBytes(exhibit.size_bytes)}, SHA-256 {exhibit.sha256}
        </Text>
      </Stack>
      <Modal opened={editing} onClose={details.close} title="Exhibit details">
        <DetailsForm exhibit={exhibit} onDone={details.close} />
      </Modal>
    </Paper>
  );
}

function Status({ exhibit }: { exhibit: Exhibit }) {
  const { secondVoice } = useProposals();
  if (exhibit.state === "reading") return <Badge color="gray">Being read</Badge>;
  if (exhibit.state === "refused") return <Badge color="red">Not read</Badge>;
  if (exhibit.speakers.some((each) => secondVoice(each).length && !each.marking?.one_voice)) {
    return <Badge color="yellow">A second voice?</Badge>;
  }
  if (exhibit.speakers.every((each) => !each.not_ready)) {
    return (
      <Badge color="green" leftSection={<IconCheck size={12} aria-hidden />}>
        Ready for analysis
      </Badge>
    );
  }
  const silent = exhibit.survey?.quality.every((each) => !each.net_speech_s);
  return <Badge color="yellow">{silent ? "No speech" : "Needs marking"}</Badge>;
}

function summary({
  survey: inspection,
  reference,
  recorded_on,
  language,
  style,
  session,
}: Exhibit): string {
  const given = { reference, date: recorded_on, language, "speaking style": style };
  const missing = Object.entries(given).flatMap(([name, value]) => (value ? [] : name));
  return [
    reference,
    inspection && formatDuration(inspection.duration_s),
    inspection && inspection.channels > 1 && `${inspection.channels} channels`,
    recorded_on && `recorded ${formatDate(recorded_on)}`,
    language,
    style,
    session && `part of session ${session}`,
    missing.length && `not given: ${missing.join(", ")}`,
  ]
    .filter(Boolean)
    .join(" · ");
}
