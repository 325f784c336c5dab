import { Badge, Button, Group, Paper, Stack, Text } from "@mantine/core";

import { api } from "../api/client";
import { ConfirmButton } from "../components/ConfirmButton";
import { Sentences } from "./Sentences";
import { type Condition, inCase, SCOPES } from "./steps";

interface Props {
  conditions: Condition[];
  caseId?: string;
  /** Absent for those who may only read. */
  onOpen?: (condition: Condition) => void;
}

export function ConditionList({ conditions, caseId, onOpen }: Props) {
  const remove = api.useMutation("delete", "/api/conditions/{condition_id}");
  return (
    <Stack gap="sm">
      {conditions.map((condition) => (
        <Paper key={condition.id} withBorder p="sm" role="group" aria-label={condition.name}>
          <Group justify="space-between" gap="xs" mb="xs">
            <Group gap="xs" miw={0}>
              <Text fw={600} style={{ overflowWrap: "anywhere" }}>
                <bdi>{condition.name}</bdi>
              </Text>
              {condition.made_by ? (
                <Text size="sm" c="dimmed">
                  saved by <bdi>{condition.made_by}</bdi>
                </Text>
              ) : (
                <Badge variant="default">{SCOPES[condition.scope]}</Badge>
              )}
            </Group>
            <Group gap="xs">
              {onOpen && (
                <Button variant="default" size="xs" onClick={() => onOpen(condition)}>
                  Listen and {condition.can_edit ? "edit" : "adapt"}
                </Button>
              )}
              {condition.can_edit && (
                <ConfirmButton
                  size="xs"
                  color="red"
                  title="Delete this condition?"
                  message="Analyses and studies that used it keep their own copy of its steps."
                  onConfirm={() =>
                    remove.mutate({
                      params: { ...inCase(caseId), path: { condition_id: condition.id } },
                    })
                  }
                >
                  Delete
                </ConfirmButton>
              )}
            </Group>
          </Group>
          <Sentences condition={condition} />
        </Paper>
      ))}
    </Stack>
  );
}
