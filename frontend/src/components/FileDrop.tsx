import { Stack, Text } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { IconUpload } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";

interface Props {
  label: string;
  hint?: ReactNode;
  onFiles: (files: File[]) => void;
  multiple?: boolean;
  /** Narrows the file chooser, such as ".csv,.xlsx". The server judges what is dropped. */
  accept?: string | string[];
  disabled?: boolean;
}

export function FileDrop({ label, hint, onFiles, multiple = false, accept, disabled }: Props) {
  const [tooMany, setTooMany] = useState(false);
  return (
    <Dropzone
      onDrop={onFiles}
      onDropAny={(_, rejected) => setTooMany(rejected.length > 0)}
      multiple={multiple}
      disabled={disabled}
      useFsAccessApi={false}
      inputProps={{ "aria-label": label, accept: accept?.toString() }}
    >
      <Stack align="center" ta="center" gap={4} py="xs">
        <IconUpload size={24} stroke={1.5} aria-hidden />
        <Text size="sm" fw={600}>
          {label}
        </Text>
        <Text size="xs" c="dimmed">
          {hint ?? `Drop ${multiple ? "files" : "a file"} here, or click to choose.`}
        </Text>
        {tooMany && (
          <Text role="alert" size="sm" c="red">
            Give one file at a time.
          </Text>
        )}
      </Stack>
    </Dropzone>
  );
}
