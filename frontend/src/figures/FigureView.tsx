import { Anchor, Box, Center, Group, Text } from "@mantine/core";
import { lazy, Suspense } from "react";

import type { Schemas } from "../api/client";
import { Loading } from "../components/Loading";

const Plot = lazy(() => import("./Plot"));

export type DownloadUrl = (name: string, format: "svg" | "png") => string;

interface Props {
  figure: Schemas["Figure"];
  downloadUrl?: DownloadUrl;
  height?: number;
}

export function FigureView({ figure, downloadUrl, height = 400 }: Props) {
  const waiting = (
    <Center h={height}>
      <Loading label="Drawing the figure" />
    </Center>
  );
  return (
    <Box component="figure" m={0} miw={0}>
      <Group justify="space-between" gap="xs">
        <Text fw={600}>{figure.title}</Text>
        {downloadUrl && (
          <Group gap="sm">
            {(["svg", "png"] as const).map((format) => (
              <Anchor
                key={format}
                size="sm"
                href={downloadUrl(figure.name, format)}
                download
                aria-label={`Download ${figure.title} as ${format.toUpperCase()}`}
              >
                {format.toUpperCase()}
              </Anchor>
            ))}
          </Group>
        )}
      </Group>
      <Suspense fallback={waiting}>
        <Plot figure={figure} height={height} />
      </Suspense>
      <Text component="figcaption" size="sm" mt="xs">
        {figure.caption}
      </Text>
    </Box>
  );
}
