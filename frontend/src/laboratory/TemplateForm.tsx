import {
  Accordion,
  Button,
  Checkbox,
  Fieldset,
  Group,
  NativeSelect,
  Stack,
  Text,
  Textarea,
  TextInput,
} from "@mantine/core";

import { api, ApiError, type Schemas } from "../api/client";
import { ErrorAlert } from "../components/ErrorAlert";
import { formatDateTime } from "../components/format";
import { ListButtons } from "../components/ListButtons";
import { useKeptForm } from "../kept/useKeptForm";

type Template = Schemas["TemplateOut"];
type Props = Schemas["Templates"] & { template?: Template; onDone: () => void };

const TEMPLATE = "/api/laboratory/templates/{template_id}";
const PLACES = [
  { value: "opening", label: "After the conclusion" },
  { value: "closing", label: "Before the signatures" },
];

function Versions({ versions }: { versions: Template[] }) {
  return (
    <Accordion variant="contained">
      {versions.map(({ version, saved_at, saved_by, sections }) => (
        <Accordion.Item key={version} value={String(version)}>
          <Accordion.Control>
            Version {version}: {formatDateTime(saved_at)}, by {saved_by}
          </Accordion.Control>
          <Accordion.Panel>
            {sections.map(({ title, text }, place) => (
              <Text
                key={place}
                size="sm"
                mb="xs"
                dir="auto"
                style={{ whiteSpace: "pre-line", overflowWrap: "anywhere" }}
              >
                <b>{title}</b>
                {`\n${text}`}
              </Text>
            ))}
          </Accordion.Panel>
        </Accordion.Item>
      ))}
    </Accordion>
  );
}

export function TemplateForm({ template, outline, fields, onDone }: Props) {
  const params = { path: { template_id: template?.id ?? "" } };
  const versions = api.useQuery("get", TEMPLATE, { params }, { enabled: !!template });
  const form = useKeptForm(`template ${template?.id ?? "new"}`, {
    whole: true,
    initialValues: {
      name: template?.name ?? "",
      sections: template?.sections ?? outline,
      retired: template?.retired ?? false,
      base_version: template?.version ?? 0,
    },
  });
  const done = () => {
    form.forget();
    onDone();
  };
  const saved = { meta: { inline: true }, onSuccess: done };
  const add = api.useMutation("post", "/api/laboratory/templates", saved);
  const edit = api.useMutation("put", TEMPLATE, {
    ...saved,
    // A colleague's version is shown below. Having been told of it, one may save over it.
    onError: async (error: unknown) => {
      if (!(error instanceof ApiError && error.status === 409)) return;
      const [latest] = (await versions.refetch()).data ?? [];
      if (latest) form.setFieldValue("base_version", latest.version);
    },
  });
  const { sections } = form.values;
  const submit = form.onSubmit(({ base_version, ...body }) =>
    template ? edit.mutate({ params, body: { ...body, base_version } }) : add.mutate({ body }),
  );
  return (
    <form onSubmit={submit}>
      <Stack>
        <TextInput
          label="Name of the template"
          required
          maxLength={200}
          dir="auto"
          {...form.getInputProps("name")}
        />
        <Text size="sm">
          Each report fills in these fields: {fields.map((name) => `{${name}}`).join(", ")}.
        </Text>
        {sections.map((_, place) => (
          <Fieldset key={place} legend={`Section ${place + 1}`}>
            <Group align="flex-end" gap="xs" mb="xs">
              <TextInput
                label="Heading"
                flex="1 1 12rem"
                required
                maxLength={200}
                dir="auto"
                {...form.getInputProps(`sections.${place}.title`)}
              />
              <NativeSelect
                label="Place"
                data={PLACES}
                {...form.getInputProps(`sections.${place}.place`)}
              />
              <ListButtons
                form={form}
                list="sections"
                place={place}
                what={`section ${place + 1}`}
                only={sections.length === 1}
              />
            </Group>
            <Textarea
              label="Text"
              required
              autosize
              minRows={3}
              maxLength={20_000}
              dir="auto"
              {...form.getInputProps(`sections.${place}.text`)}
            />
          </Fieldset>
        ))}
        {template && (
          <Checkbox
            label="Retired: no report can be sent with it"
            {...form.getInputProps("retired", { type: "checkbox" })}
          />
        )}
        <ErrorAlert error={add.error ?? edit.error} />
        <Group gap="xs">
          <Button type="submit" loading={add.isPending || edit.isPending}>
            Save the template
          </Button>
          <Button
            variant="default"
            disabled={sections.length >= 20}
            onClick={() =>
              form.insertListItem("sections", { title: "", text: "", place: "closing" })
            }
          >
            Add a section
          </Button>
          <Button variant="default" onClick={done}>
            Cancel
          </Button>
        </Group>
        {versions.data && <Versions versions={versions.data} />}
      </Stack>
    </form>
  );
}
