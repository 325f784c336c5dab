import { Stack, Text } from "@mantine/core";
import { useIsMutating } from "@tanstack/react-query";
import { useState } from "react";

import { errorMessage } from "../api/client";
import { useUpload } from "../api/upload";
import { useCase } from "../cases/useCase";
import { ErrorAlert } from "../components/ErrorAlert";
import { FileDrop } from "../components/FileDrop";
import { formatBytes } from "../components/format";
import { UploadProgress } from "../components/UploadProgress";
import { useKept } from "../kept/store";
import type { Exhibit, Side } from "./exhibit";

const NONE: string[] = [];

function isFor(variables: unknown, url: string, side: Side): boolean {
  const sent = variables as { url?: string; fields?: { side?: Side } } | undefined;
  return sent?.url === url && sent.fields?.side === side;
}

/** Files go up one after another, and one that fails does not stop the rest. */
export function Uploads({ side, first }: { side: Side; first: boolean }) {
  const url = `/api/cases/${useCase().id}/exhibits`;
  const upload = useUpload<Exhibit>();
  const [waiting, setWaiting] = useState<File[]>([]);
  const [failures, setFailures] = useKept(`${url} ${side} failures`, NONE);
  const current = waiting[0];
  const earlier = useIsMutating({ predicate: ({ state }) => isFor(state.variables, url, side) });

  const send = async (files: File[]) => {
    setFailures([]);
    for (const [index, file] of files.entries()) {
      setWaiting(files.slice(index));
      await upload.mutateAsync({ url, fields: { side, file } }).catch((error: unknown) => {
        setFailures((before) => [...before, `${file.name} was not added. ${errorMessage(error)}`]);
      });
    }
    setWaiting([]);
  };
  return (
    <Stack gap="xs">
      {failures.map((failure, index) => (
        <ErrorAlert key={index} error={failure} />
      ))}
      {!current && earlier > 0 && (
        <Text size="sm" role="status">
          An upload is still under way.
        </Text>
      )}
      {current ? (
        <div>
          <Text size="sm" fw={600}>
            <bdi>{current.name}</bdi> ({formatBytes(current.size)})
            {waiting.length > 1 && `, then ${waiting.length - 1} more`}
          </Text>
          <UploadProgress upload={{ ...upload, error: null }} />
        </div>
      ) : (
        <FileDrop
          label={`Add ${first ? "a" : "another"} ${side} recording`}
          hint="Drop audio or video files here, or click to choose. Up to 4 GB and 12 hours each."
          multiple
          onFiles={(files) => void send(files)}
        />
      )}
    </Stack>
  );
}
