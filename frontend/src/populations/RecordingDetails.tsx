import { Alert, Code, Divider, Stack, Text } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";

import type { Schemas } from "../api/client";
import { Facts } from "../components/Facts";
import { formatCount, formatDuration } from "../components/format";
import { QualityFacts } from "../recordings/QualityFacts";
import { CorrectionForm } from "./CorrectionForm";
import { PopulationPlayer } from "./PopulationPlayer";
import { useIsAdmin } from "./usePopulation";
import { attributeLabel, capitalised } from "./words";

interface Props {
  recording: Schemas["PopulationRecordingOut"];
  onDone: () => void;
}

export function RecordingDetails({ recording, onDone }: Props) {
  const isAdmin = useIsAdmin();
  return (
    <Stack>
      <div>
        <PopulationPlayer recordingId={recording.id} label={recording.name} />
      </div>
      {recording.copy_of.length > 0 && (
        <Alert color="yellow" icon={<IconAlertTriangle />} title="Suspected copy" role="status">
          <Stack gap="xs">
            <Text size="sm">
              This holds the same audio as the following, under another speaker or session, so no
              analysis uses it. An admin can remove one of them, or give both the same speaker and
              session.
            </Text>
            {recording.copy_of.slice(0, 5).map(({ id, name }) => (
              <div key={id}>
                <bdi>{name}</bdi>
                <PopulationPlayer recordingId={id} label={name} />
              </div>
            ))}
          </Stack>
        </Alert>
      )}
      {recording.warnings.map((warning) => (
        <Alert key={warning} color="yellow" icon={<IconAlertTriangle />} role="status">
          {warning}
        </Alert>
      ))}
      {isAdmin ? (
        <CorrectionForm recording={recording} onDone={onDone} />
      ) : (
        <Facts
          items={[
            ["Speaker", recording.speaker],
            ["Session", recording.session],
            ["Condition", recording.condition ?? "either side"],
            ...Object.entries(recording.attributes).map(
              ([name, value]) => [capitalised(attributeLabel(name)), value] as const,
            ),
          ]}
        />
      )}
      <Divider />
      <QualityFacts quality={recording.quality} codec={recording.codec} />
      <Facts
        items={[
          ["Length", formatDuration(recording.duration_s)],
          ["Channel", recording.channel],
          ["Labelled phones", formatCount(recording.token_count)],
          [
            "SHA-256",
            <Code key="hash" style={{ overflowWrap: "anywhere" }}>
              {recording.sha256}
            </Code>,
          ],
        ]}
      />
    </Stack>
  );
}
