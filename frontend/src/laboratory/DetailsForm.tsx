import { ActionIcon, Button, Group, Stack, Text, Textarea, TextInput } from "@mantine/core";
import { IconTrash } from "@tabler/icons-react";

import { api, type Schemas } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { NumberField } from "../components/NumberField";
import { Section } from "../components/Section";
import { useIsKept } from "../kept/store";
import { useKeptForm } from "../kept/useKeptForm";

export function DetailsForm({ laboratory }: { laboratory: Schemas["LaboratoryOut"] }) {
  const save = api.useMutation("put", "/api/laboratory", { meta: { inline: true } });
  const { name, address, scale } = laboratory;
  const form = useKeptForm("laboratory", { initialValues: { name, address, scale } });
  const unsaved = useIsKept("laboratory");
  const bands = form.values.scale.bands ?? [];
  const submit = form.onSubmit((values) => {
    save.mutateAsync({ body: { ...values, seen: form.seen } }).then(form.saved, form.onError);
  });
  const addBand = () =>
    form.insertListItem("scale.bands", { from_lr: 10 * (bands.at(-1)?.from_lr ?? 1), words: "" });

  return (
    <Section title="Name, address and verbal scale">
      <Stack component="form" onSubmit={submit as React.FormEventHandler}>
        <TextInput
          label="Name of the laboratory"
          required
          maxLength={200}
          dir="auto"
          {...form.getInputProps("name")}
        />
        <Textarea
          label="Address"
          autosize
          minRows={2}
          maxLength={400}
          dir="auto"
          {...form.getInputProps("address")}
        />
        <Text size="sm">
          A report puts its likelihood ratio into words as well: “moderate support”. Each band runs
          up to the next. Below the first, the evidence supports neither proposition. The default
          follows the example in the 2015 guideline of ENFSI, the European Network of Forensic
          Science Institutes.
        </Text>
        <Stack gap="xs">
          {bands.map((band, place) => (
            <Group key={place} gap="xs" wrap="nowrap" align="flex-end">
              <NumberField
                w={140}
                label={place === 0 && "Ratio above"}
                aria-label={`Band ${place + 1}: ratio above`}
                required
                value={band.from_lr}
                thousands
                onChange={(ratio) => form.setFieldValue(`scale.bands.${place}.from_lr`, ratio)}
              />
              <TextInput
                flex={1}
                label={place === 0 && "Words"}
                aria-label={`Band ${place + 1}: words`}
                required
                maxLength={60}
                {...form.getInputProps(`scale.bands.${place}.words`)}
              />
              <ActionIcon
                variant="default"
                size="input-sm"
                aria-label={`Remove band ${place + 1}`}
                disabled={bands.length === 1}
                onClick={() => form.removeListItem("scale.bands", place)}
              >
                <IconTrash size={16} />
              </ActionIcon>
            </Group>
          ))}
        </Stack>
        <ErrorAlert error={save.error} />
        <Group gap="xs">
          <Button type="submit" loading={save.isPending}>
            Save
          </Button>
          <Button variant="default" onClick={addBand} disabled={bands.length >= 20}>
            Add a band
          </Button>
          <Button
            variant="default"
            onClick={() => form.setFieldValue("scale.bands", laboratory.default_scale.bands ?? [])}
          >
            Use the default scale
          </Button>
          <Text size="sm" role="status">
            {save.isSuccess && !unsaved && "Saved."}
          </Text>
        </Group>
      </Stack>
    </Section>
  );
}
