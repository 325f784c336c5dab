import { ActionIcon, Button, Group, Menu, Paper, Stack, Text } from "@mantine/core";
import { randomId, type UseListStateHandlers } from "@mantine/hooks";
import { IconArrowDown, IconArrowUp, IconPlus, IconX } from "@tabler/icons-react";

import { StepFields } from "./StepFields";
import { KINDS, MAX_STEPS, type Step } from "./steps";

/** A step, with a key that follows it when it moves. */
export interface Link {
  key: string;
  step: Step;
}

interface Props {
  links: Link[];
  change: UseListStateHandlers<Link>;
  caseId?: string;
}

export function ChainEditor({ links, change, caseId }: Props) {
  const inferred = links.some(({ step }) => step.kind === "inferred"); // which stays last
  const offered = Object.values(KINDS).filter(
    ({ fresh }) => fresh.kind !== "inferred" || (caseId && !inferred),
  );
  const add = (step: Step) => {
    const first = step.kind === "room" || step.kind === "response";
    change.insert(first ? 0 : links.length - Number(inferred), { key: randomId(), step });
  };
  return (
    <Stack gap="xs">
      <Group justify="space-between">
        <Text fw={600}>Steps, from the speaker’s mouth to the file</Text>
        <Menu withinPortal={false}>
          <Menu.Target>
            <Button
              variant="default"
              size="xs"
              leftSection={<IconPlus size={14} aria-hidden />}
              disabled={links.length >= MAX_STEPS}
            >
              Add a step
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            {offered.map(({ title, fresh }) => (
              <Menu.Item key={title} onClick={() => add(fresh)}>
                {title}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </Group>
      {!links.length && (
        <Text size="sm" c="dimmed">
          There are no steps yet. Add the first thing that happened to the sound.
        </Text>
      )}
      {links.map(({ key, step }, index) => {
        const title = `${index + 1}. ${KINDS[step.kind].title}`;
        const moves = [
          ["up", IconArrowUp, index - 1],
          ["down", IconArrowDown, index + 1],
        ] as const;
        return (
          <Paper key={key} withBorder p="xs" role="group" aria-label={title}>
            <Group justify="space-between" wrap="nowrap" mb={4}>
              <Text size="sm" fw={600}>
                {title}
              </Text>
              <Group gap={2} wrap="nowrap">
                {moves.map(([word, Icon, to]) => (
                  <ActionIcon
                    key={word}
                    variant="subtle"
                    aria-label={`Move step ${index + 1} ${word}`}
                    disabled={!links[to]}
                    onClick={() => change.reorder({ from: index, to })}
                  >
                    <Icon size={16} />
                  </ActionIcon>
                ))}
                <ActionIcon
                  variant="subtle"
                  aria-label={`Remove step ${index + 1}`}
                  onClick={() => change.remove(index)}
                >
                  <IconX size={16} />
                </ActionIcon>
              </Group>
            </Group>
            <StepFields
              step={step}
              caseId={caseId}
              onChange={(changed) =>
                change.apply((link) => (link.key === key ? { key, step: changed } : link))
              }
            />
          </Paper>
        );
      })}
    </Stack>
  );
}
