import { Button, Divider, FileButton, Group, Stack, Text } from "@mantine/core";
import { IconFolder } from "@tabler/icons-react";
import { useMutation, useMutationState } from "@tanstack/react-query";
import { useRef } from "react";

import { useUpload } from "../../api/upload";
import { ErrorAlert } from "../../components/ErrorAlert";
import { FileDrop } from "../../components/FileDrop";
import { Section } from "../../components/Section";
import { UploadProgress } from "../../components/UploadProgress";
import { counted } from "../words";
import { ServerFolderPicker } from "./ServerFolderPicker";
import { byPath, CHECKING, type Draft, type Dropped, importUrl, listFolder } from "./transfer";

const WHOLE_FOLDER = { webkitdirectory: "", "aria-label": "Folder of recordings" };

interface Props {
  populationId: string;
  draft: Draft | null;
  /** Whether the browser still has the dropped files, which a reload takes from it. */
  holdsFiles: boolean;
  disabled: boolean;
  onListed: (draft: Draft, dropped: Dropped) => void;
}

export function SourceStep({ populationId, draft, holdsFiles, disabled, onListed }: Props) {
  const forgetChoice = useRef<() => void>(null);
  const zip = useUpload<Draft>();
  const folder = useMutation({
    mutationFn: (dropped: Dropped) => listFolder(populationId, dropped),
    onSuccess: onListed,
    meta: { inline: true },
  });
  const onFiles = (files: File[]) => {
    const [file] = files;
    zip.reset();
    folder.reset();
    if (files.length === 1 && file?.name.toLowerCase().endsWith(".zip")) {
      const request = { url: importUrl(populationId, "zip"), fields: { file } };
      zip.mutate(request, { onSuccess: (listed) => onListed(listed, new Map()) });
    } else if (file) {
      folder.mutate(byPath(files));
    }
    forgetChoice.current?.();
  };
  const hasFailed =
    useMutationState({ filters: { mutationKey: CHECKING, status: "error" } }).length > 0;
  const lacksFiles =
    draft?.step === "describe" || (draft?.step === "upload" && (!holdsFiles || hasFailed));
  const takesFiles = !draft || (draft.source === "folder" && (lacksFiles || draft.problems > 0));
  return (
    <Section
      title="1. Files"
      description={
        draft ? (
          <>
            <bdi>{draft.source_name}</bdi>: {counted(draft.files, "file")}
          </>
        ) : (
          "Recordings in any common format, each of one speaker. Add a manifest, which is a table with the columns file, speaker and session, unless the file names say these. Praat TextGrids that mark the speech are optional."
        )
      }
    >
      {takesFiles && (
        <Stack gap="sm">
          <FileDrop
            label={draft ? "Drop the folder again" : "Drop a folder or a zip"}
            hint={
              draft
                ? "After an interruption or a correction. Files that have arrived are not sent twice."
                : "Or click to choose a zip, or several files."
            }
            multiple
            disabled={disabled}
            onFiles={onFiles}
          />
          <Group>
            <FileButton
              multiple
              onChange={onFiles}
              resetRef={forgetChoice}
              inputProps={WHOLE_FOLDER}
            >
              {(props) => (
                <Button
                  {...props}
                  variant="default"
                  leftSection={<IconFolder size={16} />}
                  disabled={disabled}
                  loading={folder.isPending}
                >
                  Choose a folder
                </Button>
              )}
            </FileButton>
            <Text size="xs" c="dimmed" flex="1 1 220px">
              At first only the names of a folder’s files are sent.
            </Text>
          </Group>
          <UploadProgress upload={zip} />
          <ErrorAlert error={folder.error} />
          {!draft && (
            <>
              <Divider />
              <ServerFolderPicker
                populationId={populationId}
                onListed={(listed) => onListed(listed, new Map())}
              />
            </>
          )}
        </Stack>
      )}
    </Section>
  );
}
