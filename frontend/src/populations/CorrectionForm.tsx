import { Button, Checkbox, Group, Select, SimpleGrid, Stack, TextInput } from "@mantine/core";
import type { SyntheticEvent } from "react";

import { api, ApiError, type Schemas } from "../api/client";
import { ConfirmButton } from "../components/ConfirmButton";
import { ErrorAlert } from "../components/ErrorAlert";
import { useKept } from "../kept/store";
import { attributeLabel, capitalised } from "./words";

type Correction = Schemas["RecordingCorrection"];

const CONDITIONS = [
  { value: "both", label: "Either side" },
  { value: "questioned", label: "Questioned" },
  { value: "known", label: "Known" },
] as const;

interface Props {
  recording: Schemas["PopulationRecordingOut"];
  onDone: () => void;
}

/** Sends only what was changed, so that it overwrites nobody else's correction. */
export function CorrectionForm({ recording, onDone }: Props) {
  const key = `recording ${recording.id}`;
  const [change, setChange, forgetChange] = useKept<Correction>(key, {});
  const [edited, setEdited, forgetEdited] = useKept<Record<string, string>>(`${key} edited`, {});
  const [added, setAdded, forgetAdded] = useKept(`${key} added`, { name: "", value: "" });
  const done = () => [forgetChange, forgetEdited, forgetAdded, onDone].forEach((step) => step());
  const params = { path: { recording_id: recording.id } };
  const url = "/api/population-recordings/{recording_id}";
  const correct = api.useMutation("patch", url, { meta: { inline: true } });
  const remove = api.useMutation("delete", url);
  const save = (event: SyntheticEvent) => {
    event.preventDefault();
    const attributes = added.name.trim() ? { ...edited, [added.name]: added.value } : edited;
    correct.mutate({ params, body: { ...change, attributes } }, { onSuccess: done });
  };
  return (
    <form onSubmit={save}>
      <Stack gap="sm">
        <SimpleGrid cols={{ base: 2, xs: 3 }} spacing="sm" verticalSpacing="xs">
          {(["speaker", "session"] as const).map((field) => (
            <TextInput
              key={field}
              label={capitalised(field)}
              required
              maxLength={200}
              value={change[field] ?? recording[field]}
              onChange={(event) =>
                setChange({ ...change, [field]: event.currentTarget.value, merge: false })
              }
            />
          ))}
          <Select
            label="Condition"
            data={CONDITIONS}
            allowDeselect={false}
            value={change.condition ?? recording.condition ?? "both"}
            onChange={(condition) => setChange({ ...change, condition })}
          />
          {Object.entries({ style: "", date: "", ...recording.attributes, ...edited }).map(
            ([name, value]) => (
              <TextInput
                key={name}
                label={capitalised(attributeLabel(name))}
                placeholder={name === "date" ? "YYYY-MM-DD" : undefined}
                maxLength={2000}
                value={value}
                onChange={(event) => setEdited({ ...edited, [name]: event.currentTarget.value })}
              />
            ),
          )}
        </SimpleGrid>
        <SimpleGrid cols={{ base: 2, xs: 3 }} spacing="sm">
          <TextInput
            label="New attribute"
            placeholder="such as accent"
            required={added.value !== ""}
            maxLength={200}
            value={added.name}
            onChange={(event) => setAdded({ ...added, name: event.currentTarget.value })}
          />
          <TextInput
            label="Its value"
            maxLength={2000}
            value={added.value}
            onChange={(event) => setAdded({ ...added, value: event.currentTarget.value })}
          />
        </SimpleGrid>
        <Checkbox
          label="Change the speaker and attributes in all of this speaker’s recordings"
          description="Only what you changed here. Analyses that have started keep what they had."
          checked={change.whole_speaker ?? false}
          onChange={(event) => setChange({ ...change, whole_speaker: event.currentTarget.checked })}
        />
        <ErrorAlert error={correct.error} />
        {correct.error instanceof ApiError && correct.error.status === 409 && change.speaker && (
          <Checkbox
            label="They are one person: merge them"
            checked={change.merge ?? false}
            onChange={(event) => setChange({ ...change, merge: event.currentTarget.checked })}
          />
        )}
        <Group justify="space-between">
          <Button type="submit" loading={correct.isPending}>
            Save corrections
          </Button>
          <ConfirmButton
            color="red"
            title="Remove this recording?"
            message="It leaves the population. Its audio is erased, unless an analysis or study has used it."
            loading={remove.isPending}
            onConfirm={() => remove.mutate({ params }, { onSuccess: done })}
          >
            Remove recording
          </ConfirmButton>
        </Group>
      </Stack>
    </form>
  );
}
