import { Progress, Stack, Text } from "@mantine/core";

import { ErrorAlert } from "./ErrorAlert";

interface Props {
  upload: { isPending: boolean; fraction: number; error: unknown };
}

export function UploadProgress({ upload: { isPending, fraction, error } }: Props) {
  if (!isPending) return <ErrorAlert error={error} />;
  const sent = fraction >= 1;
  return (
    <Stack gap={4}>
      <Text size="sm">{sent ? "Checking…" : `Uploading… ${Math.floor(100 * fraction)}%`}</Text>
      <Progress value={100 * fraction} animated={sent} aria-label="Upload" />
    </Stack>
  );
}
