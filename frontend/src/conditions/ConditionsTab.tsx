import { Button, Group, Stack, Text } from "@mantine/core";

import { api } from "../api/client";
import { useCase } from "../cases/useCase";
import { Loaded } from "../components/Loaded";
import { Section } from "../components/Section";
import { ConditionList } from "./ConditionList";
import { SoundList } from "./SoundList";
import { inCase } from "./steps";
import { useEditor } from "./useEditor";

export default function ConditionsTab() {
  const { id: caseId, can_edit: canEdit } = useCase();
  const conditions = api.useQuery(
    "get",
    "/api/conditions",
    { params: inCase(caseId) },
    { select: (all) => all.filter((condition) => condition.scope === "case") },
  );
  const exhibits = api
    .useQuery("get", "/api/cases/{case_id}/exhibits", { params: { path: { case_id: caseId } } })
    .data?.filter((exhibit) => !exhibit.not_ready);
  const { editor, open, propose, proposingFrom } = useEditor({ caseId });
  return (
    <Stack>
      <Section
        title="Conditions of this case"
        description="An analysis infers each exhibit's conditions by itself, so nothing is needed here. To hear them, or to narrow them with what you know, propose a condition from an exhibit."
        actions={
          canEdit && (
            <Button variant="default" onClick={() => open(null)}>
              New condition
            </Button>
          )
        }
      >
        <Stack>
          {canEdit && (
            <Group gap="xs">
              {exhibits?.map(({ id, name }) => (
                <Button
                  key={id}
                  variant="light"
                  maw="100%"
                  loading={proposingFrom === id}
                  onClick={() => propose(caseId, id)}
                >
                  Propose from&nbsp;<bdi>{name}</bdi>
                </Button>
              ))}
              {exhibits?.length === 0 && (
                <Text size="sm">
                  Upload and mark an exhibit, and a condition can be proposed here.
                </Text>
              )}
            </Group>
          )}
          <Loaded query={conditions}>
            {(rows) =>
              rows.length ? (
                <ConditionList
                  conditions={rows}
                  caseId={caseId}
                  onOpen={canEdit ? open : undefined}
                />
              ) : (
                <Text size="sm" c="dimmed">
                  This case has none of its own. An analysis can also use the presets and the
                  laboratory’s conditions.
                </Text>
              )
            }
          </Loaded>
        </Stack>
      </Section>
      <SoundList caseId={caseId} canAdd={canEdit} />
      {editor}
    </Stack>
  );
}
