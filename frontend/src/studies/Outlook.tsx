import { Alert, Box, Button, Loader, Stack, Table, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconBan } from "@tabler/icons-react";
import { keepPreviousData } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { Cautions } from "../analyses/Cautions";
import { api, type Schemas } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { formatCount } from "../components/format";
import { Section } from "../components/Section";
import { missing, type Plan } from "./plan";

/** What the plan would do, and the button that starts it. */
export function Outlook({ plan, title }: { plan: Plan; title: string }) {
  const navigate = useNavigate();
  const [settled] = useDebouncedValue(plan, 300);
  const preview = api.useQuery(
    "post",
    "/api/studies/preview",
    { body: settled },
    { enabled: missing(settled) === null, placeholderData: keepPreviousData },
  );
  const start = api.useMutation("post", "/api/studies", { meta: { inline: true } });
  const onSuccess = ({ id }: { id: string }) => {
    void navigate(`/studies/${id}`);
    window.scrollTo(0, 0);
  };
  const todo = missing(plan);
  const shown = todo || preview.error ? undefined : preview.data;
  const checking = !todo && (plan !== settled || preview.isFetching);
  return (
    <Box pos="sticky" top="calc(var(--app-shell-header-offset) + 1rem)">
      <Section
        title="Before you start"
        actions={checking && <Loader size="xs" aria-label="Counting" />}
      >
        <Stack gap="sm" aria-live="polite">
          {todo && <Text size="sm">{todo}</Text>}
          {shown?.counts && <Counts counts={shown.counts} match={shown.match} />}
          {shown?.refusal && (
            <Alert color="red" p="sm" title="This cannot start" icon={<IconBan />}>
              {shown.refusal}
            </Alert>
          )}
          <Cautions items={shown?.warnings ?? []} />
          <ErrorAlert error={preview.error ?? start.error} />
          <Button
            loading={start.isPending}
            disabled={checking || !shown?.counts}
            onClick={() =>
              start.mutate({ body: { ...plan, title: title.trim() || null } }, { onSuccess })
            }
          >
            Start the study
          </Button>
        </Stack>
      </Section>
    </Box>
  );
}

function Counts({ counts, match }: { counts: Schemas["StudyCounts"]; match: string[] }) {
  const rows: [string, number][] = [
    ["Training speakers", counts.train_speakers],
    ["Development speakers", counts.development_speakers],
    ["Test speakers", counts.test_speakers],
    ["Pairs of different speakers", counts.distinct?.different_speakers ?? 0],
    ["Same-speaker pairs of recordings", counts.distinct?.same_recordings ?? 0],
    ["Different-speaker pairs of recordings", counts.distinct?.different_recordings ?? 0],
    ["Systems to train", counts.trainings],
  ];
  return (
    <Table horizontalSpacing={0} verticalSpacing={4} captionSide="bottom">
      <Table.Caption ta="start" fz="xs" mt={4}>
        The test compares pairs of recordings for which the answer is known. A pair counts once,
        even if it is tried both ways round.
        {match.length > 0 && ` Only speakers of the same ${match.join(" and ")} are paired.`}
      </Table.Caption>
      <Table.Tbody>
        {rows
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
