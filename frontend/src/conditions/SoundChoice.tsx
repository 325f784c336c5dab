import { Button, Checkbox, FileButton, Stack, Text } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";

import { api, type Schemas } from "../api/client";
import { UploadProgress } from "../components/UploadProgress";
import { SoundPlayer } from "./SoundPlayer";
import { inCase, type SoundKind } from "./steps";
import { useSoundUpload } from "./useSoundUpload";

interface Props {
  kind: SoundKind;
  caseId?: string;
  hint?: string;
  files: Schemas["Sound"][];
  onChange: (files: Schemas["Sound"][]) => void;
}

/** The files that a step uses, from those kept or newly uploaded. */
export function SoundChoice({ kind, caseId, hint, files, onChange }: Props) {
  const sounds = api.useQuery("get", "/api/sounds", { params: inCase(caseId) }).data ?? [];
  const { upload, send } = useSoundUpload(kind, caseId);
  const offered = sounds.filter((sound) => sound.kind === kind);
  const toggle = ({ sha256, name }: Schemas["SoundOut"], used: boolean) => {
    const others = files.filter((file) => file.sha256 !== sha256);
    onChange(used ? [...others, { sha256, name }] : others);
  };
  return (
    <Stack gap="xs">
      <Text size="xs" c="dimmed">
        {hint ?? "Choose one file or several. Of several, each recording gets one."}
      </Text>
      {offered.map((sound) => {
        const used = files.some((file) => file.sha256 === sound.sha256);
        return (
          <Stack key={sound.id} gap={4}>
            <Checkbox
              label={<bdi style={{ overflowWrap: "anywhere" }}>{sound.name}</bdi>}
              checked={used}
              onChange={(event) => toggle(sound, event.target.checked)}
            />
            {used && <SoundPlayer sound={sound} caseId={caseId} />}
          </Stack>
        );
      })}
      <FileButton
        onChange={(file) => file && send(file, (sound) => toggle(sound, true))}
        inputProps={{ "aria-label": kind === "noise" ? "Noise file" : "Room response file" }}
      >
        {(props) => (
          <Button
            {...props}
            variant="default"
            size="xs"
            w="fit-content"
            leftSection={<IconUpload size={14} aria-hidden />}
          >
            Upload {kind === "noise" ? "noise" : "a room response"}
          </Button>
        )}
      </FileButton>
      <UploadProgress upload={upload} />
    </Stack>
  );
}
