import { Alert, Button, Grid, Group, List, Modal, Stack, Text, TextInput } from "@mantine/core";
import { randomId, useListState, useMediaQuery } from "@mantine/hooks";
import { useEffect, useState } from "react";

import { api } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { forget, keep, kept } from "../kept/store";
import { ChainEditor } from "./ChainEditor";
import { Sample } from "./Sample";
import { type Condition, inCase, type Place } from "./steps";

interface Props {
  /** Null starts from nothing. */
  condition: Condition | null;
  place: Place;
  onSaved?: (saved: Condition) => void;
  onClose: () => void;
}

/** Within a case, only the case's own conditions change: the laboratory's are copied into it. */
export default function ConditionEditor({ condition, place, onSaved, onClose: close }: Props) {
  const key = `condition ${place.caseId ?? ""} ${condition?.id ?? "new"}`;
  const [typed] = useState(() => kept<Pick<Condition, "name" | "steps" | "revision">>(key));
  const [revision] = useState((typed ?? condition)?.revision ?? 0);
  const onClose = () => {
    forget(key);
    close();
  };
  const own = condition?.can_edit && condition.scope === (place.caseId ? "case" : "laboratory");
  const firstName = own ? condition.name : condition ? `${condition.name}, adjusted` : "";
  const [name, setName] = useState(typed?.name ?? firstName.slice(0, 200));
  const [links, change] = useListState(
    (typed ?? condition)?.steps.map((step) => ({ key: randomId(), step })),
  );
  const steps = links.map((link) => link.step);
  const edited = JSON.stringify(steps) !== JSON.stringify(condition?.steps ?? []);
  useEffect(() => {
    keep(key, edited ? { name, steps: links.map((link) => link.step), revision } : undefined);
  }, [key, edited, name, links, revision]);

  const options = {
    meta: { inline: true },
    onSuccess: (saved: Condition) => {
      onSaved?.(saved);
      onClose();
    },
  };
  const create = api.useMutation("post", "/api/conditions", options);
  const update = api.useMutation("put", "/api/conditions/{condition_id}", options);
  const params = inCase(place.caseId);
  const saveNew = () => {
    update.reset();
    create.mutate({ params, body: { name, steps } });
  };
  const save = () => {
    if (!own) return saveNew();
    create.reset();
    update.mutate({
      params: { ...params, path: { condition_id: condition.id } },
      body: { name, steps, revision },
    });
  };
  const incomplete = !name.trim() || !steps.length;

  return (
    <Modal
      opened
      onClose={onClose}
      title={condition ? "Listen and edit" : "New condition"}
      size={1240}
      fullScreen={useMediaQuery("(max-width: 48em)")}
      closeOnClickOutside={false}
      closeOnEscape={!edited}
    >
      <Grid gap="xl">
        <Grid.Col span={{ base: 12, md: 6 }}>
          <Stack>
            <TextInput
              label="Name of the condition"
              description="Reports use this name, and list the steps."
              maxLength={200}
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
            {!!condition?.reasons.length && (
              <Alert color="gray" title="What the exhibit shows">
                <List size="sm" spacing={4}>
                  {condition.reasons.map((reason) => (
                    <List.Item key={reason}>{reason}</List.Item>
                  ))}
                </List>
              </Alert>
            )}
            <ChainEditor links={links} change={change} caseId={place.caseId} />
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 6 }}>
          <Sample steps={steps} place={place} />
        </Grid.Col>
      </Grid>
      <Stack pos="sticky" bottom={0} bg="white" py="sm" mt="sm" gap="xs" style={{ zIndex: 5 }}>
        <ErrorAlert error={create.error ?? update.error} title="The condition was not saved" />
        <Group justify="flex-end" gap="xs">
          <Text size="xs" c="dimmed" flex="1 1 240px">
            {incomplete
              ? "A condition needs a name and at least one step."
              : "An analysis keeps the steps that it started with."}
          </Text>
          <Button variant="default" onClick={onClose}>
            {edited ? "Discard changes" : "Close"}
          </Button>
          {own && (
            <Button variant="default" disabled={incomplete} onClick={saveNew}>
              Save as a copy
            </Button>
          )}
          <Button
            disabled={incomplete}
            loading={create.isPending || update.isPending}
            onClick={save}
          >
            {own ? "Save" : place.caseId ? "Save in this case" : "Save for the laboratory"}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
