import { Alert, Box, Button, Loader, Stack, Table, Text } from "@mantine/core";
import { IconBan } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Schemas } from "../api/client";
import { Cautions } from "./Cautions";
import { ErrorAlert } from "./ErrorAlert";
import { formatCount } from "./format";
import { Section } from "./Section";

interface Props {
  /** What has yet to be chosen before the server can look at the plan. */
  missing: string | null;
  preview: { refusal: string | null; warnings: string[] } | undefined;
  checking: boolean;
  error: unknown;
  action: string;
  starting: boolean;
  onStart: () => void;
  note?: string;
  /** What must be read before starting. The children are details, and follow the button. */
  lead?: ReactNode;
  children?: ReactNode;
}

/** What a plan would do, and the button that starts it. */
export function BeforeStart({
  missing,
  preview,
  checking,
  error,
  note,
  lead,
  children,
  ...start
}: Props) {
  const shown = missing ? undefined : preview;
  return (
    <Box pos="sticky" top="calc(var(--app-shell-header-offset) + 1rem)">
      <Section
        title="Before you start"
        actions={
          checking && !missing && <Loader size="xs" role="progressbar" aria-label="Counting" />
        }
      >
        <Stack gap="sm" aria-live="polite">
          {missing && <Text size="sm">{missing}</Text>}
          {shown && lead}
          {shown?.refusal ? (
            <Alert color="red" p="sm" title="This cannot start" icon={<IconBan />}>
              {shown.refusal}
            </Alert>
          ) : (
            <Cautions items={shown?.warnings ?? []} />
          )}
          <ErrorAlert error={error} />
          <Button
            loading={start.starting}
            disabled={checking || !shown || shown.refusal !== null}
            onClick={start.onStart}
          >
            {start.action}
          </Button>
          {note && (
            <Text size="xs" c="dimmed">
              {note}
            </Text>
          )}
          {shown && children}
        </Stack>
      </Section>
    </Box>
  );
}

interface CountsProps {
  rows: [string, number][];
  distinct: Schemas["DistinctPairs"] | null | undefined;
  match: string[];
}

/** Rows of a plan's own, and then its trials. Any that counts nothing is left out. */
export function Counts({ rows, distinct, match }: CountsProps) {
  const trials: [string, number][] = [
    ["Pairs of different speakers", distinct?.different_speakers ?? 0],
    ["Same-speaker pairs of recordings", distinct?.same_recordings ?? 0],
    ["Different-speaker pairs of recordings", distinct?.different_recordings ?? 0],
  ];
  return (
    <Table horizontalSpacing={0} verticalSpacing={4} captionSide="bottom">
      <Table.Caption ta="start" fz="xs" mt={4}>
        The test compares pairs of recordings for which the answer is known. A pair counts once,
        even if it is tried both ways round.
        {match.length > 0 && ` Only speakers of the same ${match.join(" and ")} are paired.`}
      </Table.Caption>
      <Table.Tbody>
        {[...rows, ...trials]
          .filter(([, count]) => count > 0)
          .map(([label, count]) => (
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
