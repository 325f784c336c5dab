import {
  Button,
  Checkbox,
  Fieldset,
  FileButton,
  Group,
  Image,
  Stack,
  Text,
  Textarea,
  TextInput,
} from "@mantine/core";

import type { Schemas } from "../api/client";
import { useUpload } from "../api/upload";
import { useCase } from "../cases/useCase";
import { ListButtons } from "../components/ListButtons";
import { UploadProgress } from "../components/UploadProgress";
import type { ReportFields } from "./fields";
import { pictureUrl } from "./report";

const MAX_SECTIONS = 20;

function OwnSection({ form, place }: { form: ReportFields; place: number }) {
  const { id } = useCase();
  const upload = useUpload<Schemas["PictureOut"]>();
  const path = `sections.${place}`;
  const list = `${path}.parts`;
  const parts = form.values.sections[place]?.parts ?? [];
  const addPicture = (file: File | null) =>
    file &&
    upload.mutate(
      { url: `/api/cases/${id}/pictures`, fields: { file } },
      { onSuccess: ({ sha256 }) => form.insertListItem(list, { sha256, caption: "" }) },
    );
  return (
    <Fieldset legend={`Your section ${place + 1}`}>
      <Stack gap="sm">
        <Group align="flex-end" gap="xs">
          <TextInput
            label="Heading"
            flex="1 1 12rem"
            required
            maxLength={200}
            dir="auto"
            {...form.getInputProps(`${path}.title`)}
          />
          <ListButtons form={form} list="sections" place={place} what={`section ${place + 1}`} />
        </Group>
        {parts.map((part, at) => (
          <Group key={at} align="flex-end" gap="xs">
            {typeof part === "string" ? (
              <Textarea
                label="Text"
                flex="1 1 12rem"
                autosize
                minRows={3}
                maxLength={20_000}
                dir="auto"
                {...form.getInputProps(`${list}.${at}`)}
              />
            ) : (
              <>
                <Image
                  src={pictureUrl(id, part.sha256)}
                  alt="Your picture"
                  h={60}
                  w={100}
                  fit="contain"
                />
                <TextInput
                  label="Caption"
                  flex="1 1 12rem"
                  required
                  maxLength={2000}
                  dir="auto"
                  {...form.getInputProps(`${list}.${at}.caption`)}
                />
              </>
            )}
            <ListButtons
              form={form}
              list={list}
              place={at}
              what={`part ${at + 1}`}
              only={parts.length === 1}
            />
          </Group>
        ))}
        <UploadProgress upload={upload} />
        <Group gap="xs">
          <FileButton onChange={addPicture} accept="image/png,image/jpeg" key={parts.length}>
            {(props) => (
              <Button variant="default" size="xs" {...props}>
                Add a picture
              </Button>
            )}
          </FileButton>
          <Button variant="default" size="xs" onClick={() => form.insertListItem(list, "")}>
            Add more text
          </Button>
          <Checkbox
            label="Print it as an appendix"
            {...form.getInputProps(`${path}.appendix`, { type: "checkbox" })}
          />
        </Group>
      </Stack>
    </Fieldset>
  );
}

export function OwnSections({ form }: { form: ReportFields }) {
  const { sections } = form.values;
  const add = () => form.insertListItem("sections", { title: "", parts: [""], appendix: false });
  return (
    <>
      {sections.map((_, place) => (
        <OwnSection key={place} form={form} place={place} />
      ))}
      <Group gap="sm">
        <Button variant="default" disabled={sections.length >= MAX_SECTIONS} onClick={add}>
          Add a section or appendix
        </Button>
        <Text size="xs" c="dimmed" flex="1 1 16rem">
          In any text, a blank line starts a paragraph. Lines that start with a dash, or with 1.,
          2., make a list.
        </Text>
      </Group>
    </>
  );
}
