import { Button, Group, Radio, Stack, TextInput } from "@mantine/core";
import { isNotEmpty, useForm } from "@mantine/form";
import type { Schemas } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";

type NewSpeaker = Schemas["NewSpeaker"];

interface Props {
  initial: NewSpeaker;
  /** Whether their side can be chosen too. */
  withSide?: boolean;
  saving: { isPending: boolean; error: unknown };
  onSave: (speaker: NewSpeaker) => void;
  onCancel: () => void;
}

export function SpeakerForm({ initial, withSide, saving, onSave, onCancel }: Props) {
  const form = useForm({
    initialValues: initial,
    validate: { name: isNotEmpty("Say what to call this speaker") },
  });
  return (
    <form onSubmit={form.onSubmit(onSave)}>
      <Stack>
        <TextInput
          label="Name"
          description="As the propositions will call them, such as “Suspect B” or “the second caller”."
          maxLength={200}
          data-autofocus
          {...form.getInputProps("name")}
        />
        {withSide && (
          <Radio.Group
            label="They are"
            value={form.values.control ? "control" : form.values.side}
            onChange={(role) =>
              form.setValues(
                role === "control"
                  ? { control: true }
                  : { control: false, side: role as NewSpeaker["side"] },
              )
            }
          >
            <Stack mt={4} gap="xs">
              <Radio
                value="questioned"
                label="Questioned"
                description="A voice whose identity is in question."
              />
              <Radio
                value="known"
                label="Known"
                description="A suspect, whose identity is not in dispute."
              />
              <Radio
                value="control"
                label="A control"
                description="Certainly somebody else, such as the interviewer. If they get a high ratio too, the system is hearing the channel."
              />
            </Stack>
          </Radio.Group>
        )}
        <ErrorAlert error={saving.error} />
        <Group justify="flex-end">
          <Button variant="default" onClick={onCancel}>
            Cancel
          </Button>
          <Button type="submit" loading={saving.isPending}>
            Save the speaker
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
