import {
  Button,
  Checkbox,
  FileButton,
  Group,
  Modal,
  NativeSelect,
  Stack,
  Text,
} from "@mantine/core";
import { useRef, useState } from "react";

import type { Schemas } from "../../api/client";
import { useUpload } from "../../api/upload";
import { formatDuration } from "../../components/format";
import { UploadProgress } from "../../components/UploadProgress";
import type { Region } from "../plugins";
import { marked } from "./draft";
import { region, totalS, within } from "./regions";
import type { EditorState } from "./useEditor";

type Found = Schemas["MarkingFileOut"];
const KEEP = { value: "", label: "Keep as it is" };

export function ImportMarking({ editor }: { editor: EditorState }) {
  const upload = useUpload<Found>();
  const forget = useRef<() => void>(null);
  const read = (file: File | null) => {
    const url = `${editor.url}/marking-file?channel=${editor.draft.channel}`;
    if (file) upload.mutate({ url, fields: { file } });
    forget.current?.();
  };
  return (
    <>
      <FileButton onChange={read} resetRef={forget} inputProps={{ "aria-label": "Marking file" }}>
        {(props) => (
          <Button
            variant="default"
            title="Praat TextGrid, ELAN, Audacity labels or RTTM"
            {...props}
          >
            Import marking
          </Button>
        )}
      </FileButton>
      <Modal opened={!upload.isIdle} onClose={upload.reset} title="Import a marking file">
        <UploadProgress upload={upload} />
        {upload.data && <Choices found={upload.data} editor={editor} onDone={upload.reset} />}
      </Modal>
    </>
  );
}

function Choices({
  found,
  editor,
  onDone,
}: {
  found: Found;
  editor: EditorState;
  onDone: () => void;
}) {
  const [speech, setSpeech] = useState(String(found.suggested_speech ?? ""));
  const [tokens, setTokens] = useState(String(found.suggested_tokens ?? ""));
  const [noise, setNoise] = useState(found.noise.length > 0);
  const amount = (regions: Region[]) => formatDuration(totalS(regions));
  const inside = (regions: Region[]) => within(regions, region(0, editor.durationS));

  const apply = () => {
    let draft = editor.draft;
    if (noise) draft = marked({ ...draft, noise: [] }, "noise", inside(found.noise));
    if (speech)
      draft = marked({ ...draft, speech: [] }, "speech", inside(found.speech[+speech]!.regions));
    if (tokens) draft = { ...draft, tokens: found.tokens[+tokens]!.tokens };
    editor.edit(draft);
    onDone();
  };
  return (
    <Stack>
      <NativeSelect
        label="Speech of the speaker of interest"
        description={
          found.suggested_speech === null && "The file does not say which speaker that is."
        }
        value={speech}
        onChange={(event) => setSpeech(event.target.value)}
        data={[
          KEEP,
          ...found.speech.map(({ tier, label, regions }, index) => ({
            value: String(index),
            label: `${label === null ? "All speech" : `“${label}”`} in “${tier}”: ${amount(regions)}`,
          })),
        ]}
      />
      {speech &&
        found.speech[+speech]!.notes.map((note) => (
          <Text key={note} size="sm">
            {note}
          </Text>
        ))}
      {found.tokens.length > 0 && (
        <NativeSelect
          label="Labelled phones"
          description="Single sounds, for the formant and nasal systems."
          value={tokens}
          onChange={(event) => setTokens(event.target.value)}
          data={[
            KEEP,
            ...found.tokens.map((each, index) => ({
              value: String(index),
              label: `The ${each.tokens.length} labels in “${each.tier}”`,
            })),
          ]}
        />
      )}
      {found.noise.length > 0 && (
        <Checkbox
          label={`Noise-only regions: ${amount(found.noise)}`}
          checked={noise}
          onChange={(event) => setNoise(event.target.checked)}
        />
      )}
      <Text size="sm" c="dimmed">
        What you choose replaces that part of the marking in the editor. You can undo it, and
        nothing is stored until you save.
      </Text>
      <Group justify="flex-end">
        <Button variant="default" onClick={onDone}>
          Cancel
        </Button>
        <Button onClick={apply} disabled={!speech && !tokens && !noise}>
          Import
        </Button>
      </Group>
    </Stack>
  );
}
