import { Alert, Box, Button, Loader, Stack, Table, Text } from "@mantine/core";
import { IconBan } from "@tabler/icons-react";
import type { Schemas } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { formatCount } from "../components/format";
import { Section } from "../components/Section";
import { Cautions } from "./Cautions";

interface Props {
  missing: string | null;
  preview: Schemas["AnalysisPreview"] | undefined;
  checking: boolean;
  error: unknown;
  starting: boolean;
  onStart: () => void;
}

export function PlanSummary({ missing, preview, checking, error, starting, onStart }: Props) {
  const shown = missing ? undefined : preview;
  return (
    <Box pos="sticky" top="calc(var(--app-shell-header-offset) + 1rem)">
      <Section
        title="Before you start"
        actions={checking && !missing && <Loader size="xs" aria-label="Counting" />}
      >
        <Stack gap="sm" aria-live="polite">
          {missing && <Text size="sm">{missing}</Text>}
          {shown?.counts && <Counts counts={shown.counts} />}
          {shown?.refusal ? (
            <Alert color="red" p="sm" title="This cannot start" icon={<IconBan />}>
              {shown.refusal}
            </Alert>
          ) : (
            <Cautions items={shown?.warnings ?? []} />
          )}
          <ErrorAlert error={error} />
          <Button
            loading={starting}
            disabled={checking || !shown || shown.refusal !== null}
            onClick={onStart}
          >
            Start the validation
          </Button>
          <Text size="xs" c="dimmed">
            Every analysis is kept and listed in the report. You will see how the system did before
            the recordings are compared.
          </Text>
        </Stack>
      </Section>
    </Box>
  );
}

function Counts({ counts }: { counts: Schemas["Counts"] }) {
  const rows: [string, number][] = [
    ["Training speakers", counts.train_speakers],
    ["Training recordings", counts.train_recordings],
    ["Test speakers", counts.test_speakers],
    ["… with two sessions or more", counts.test_speakers_with_two_sessions],
    ["Pairs of different speakers", counts.distinct?.different_speakers ?? 0],
    ["Same-speaker pairs of recordings", counts.distinct?.same_recordings ?? 0],
    ["Different-speaker pairs of recordings", counts.distinct?.different_recordings ?? 0],
  ];
  return (
    <Table horizontalSpacing={0} verticalSpacing={4} captionSide="bottom">
      <Table.Caption ta="start" fz="xs" mt={4}>
        The test compares pairs of recordings for which the answer is known. A pair counts once,
        even if it is tried both ways round.
      </Table.Caption>
      <Table.Tbody>
        {rows.map(([label, count]) => (
          <Table.Tr key={label}>
            <Table.Th scope="row" fw={400}>
              {label}
            </Table.Th>
            <Table.Td ta="end" fw={600}>
              {formatCount(count)}
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
