import {
  Button,
  Code,
  FileButton,
  Group,
  SegmentedControl,
  Select,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import { type SyntheticEvent, useRef, useState } from "react";

import { api, client } from "../../api/client";
import { upload } from "../../api/upload";
import { ErrorAlert } from "../../components/ErrorAlert";
import { Loading } from "../../components/Loading";
import { Section } from "../../components/Section";
import { about } from "../usePopulation";
import { chooseManifest, type Draft, type Dropped, importUrl } from "./transfer";

interface Props {
  populationId: string;
  draft: Draft;
  dropped: Dropped;
  disabled: boolean;
  describe: UseMutationResult<unknown, Error, () => Promise<unknown>>;
}

const WAYS = [
  { value: "manifest", label: "From a manifest" },
  { value: "names", label: "From file names" },
];

export function DescriptionStep(props: Props) {
  const { draft, describe } = props;
  const [way, setWay] = useState(draft.pattern ? "names" : "manifest");
  const inUse = draft.manifest_name ?? draft.pattern;
  return (
    <Section
      title="2. Speakers and sessions"
      description={
        inUse ? (
          <>
            Read from <bdi>{inUse}</bdi>. Attributes: {draft.attributes.join(", ") || "none"}.
          </>
        ) : (
          "Say who speaks in each file, and in which recording session."
        )
      }
      actions={
        <SegmentedControl
          aria-label="Where they are written"
          data={WAYS}
          value={way}
          onChange={setWay}
        />
      }
    >
      <Stack gap="sm">
        {way === "manifest" ? <ManifestChoice {...props} /> : <PatternChoice {...props} />}
        {describe.isPending && <Loading label="Reading the rows…" />}
        <ErrorAlert error={describe.error} />
      </Stack>
    </Section>
  );
}

function ManifestChoice({ populationId, draft, dropped, disabled, describe }: Props) {
  const forgetChoice = useRef<() => void>(null);
  const onFile = (file: File | null) => {
    if (file) describe.mutate(() => upload(importUrl(populationId, "manifest"), { file }));
    forgetChoice.current?.();
  };
  return (
    <>
      <Text size="sm">
        A manifest is a CSV, TSV or xlsx table with the columns <Code>file</Code>,{" "}
        <Code>speaker</Code> and <Code>session</Code>. It may add <Code>condition</Code> (questioned
        or known), <Code>style</Code>, <Code>date</Code>, <Code>channel</Code>,{" "}
        <Code>annotation</Code> (a marking file) and any attributes, such as sex.
      </Text>
      <Group align="flex-end" gap="xs">
        {draft.tables.length > 0 && (
          <Select
            label="Manifest among the files"
            placeholder="Choose one"
            flex="0 1 340px"
            data={draft.tables}
            disabled={disabled}
            allowDeselect={false}
            value={draft.tables.find((path) => path === draft.manifest_name) ?? null}
            onChange={(path) =>
              path && describe.mutate(() => chooseManifest(populationId, draft, dropped, path))
            }
          />
        )}
        <FileButton
          onChange={onFile}
          resetRef={forgetChoice}
          accept=".csv,.tsv,.txt,.xlsx"
          inputProps={{ "aria-label": "Manifest file" }}
        >
          {(button) => (
            <Button {...button} variant="default" disabled={disabled}>
              {draft.manifest_name ? "Upload a corrected manifest" : "Upload a manifest"}
            </Button>
          )}
        </FileButton>
      </Group>
    </>
  );
}

function PatternChoice({ populationId, draft, disabled, describe }: Props) {
  const [pattern, setPattern] = useState(draft.pattern ?? "");
  const presets = api.useQuery("get", "/api/import-options").data?.presets ?? [];
  const apply = (chosen: string) => {
    setPattern(chosen);
    describe.mutate(() =>
      client.POST("/api/populations/{population_id}/import/description", {
        params: about(populationId),
        body: { pattern: chosen },
      }),
    );
  };
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    apply(pattern);
  };
  return (
    <form onSubmit={submit}>
      <Stack gap="sm">
        <Text size="sm">
          Write a file’s name with <Code>{"{speaker}"}</Code>, <Code>{"{session}"}</Code> and any
          attributes in place of their values. <Code>*</Code> skips a part, and <Code>/</Code> takes
          in folders.
          {draft.example_paths.length > 0 && (
            <>
              {" "}
              Your first file is <Code>{draft.example_paths[0]}</Code>.
            </>
          )}
        </Text>
        <Group align="flex-end" gap="xs">
          <TextInput
            label="Pattern"
            placeholder="{speaker}/{session}_{style}"
            flex="0 1 340px"
            required
            maxLength={200}
            value={pattern}
            onChange={(event) => setPattern(event.currentTarget.value)}
          />
          <Button type="submit" variant="default" disabled={disabled}>
            Read the names
          </Button>
          {presets.map((preset) => (
            <Button
              key={preset.name}
              variant="subtle"
              disabled={disabled}
              onClick={() => apply(preset.pattern)}
            >
              As in {preset.name}
            </Button>
          ))}
        </Group>
      </Stack>
    </form>
  );
}
