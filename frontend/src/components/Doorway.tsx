import { Paper, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ReactNode } from "react";

import { Brand, SyntheticNotice } from "./Brand";

/** The frame of the pages that come before the application itself. */
export function Doorway({ title, children }: { title: string; children: ReactNode }) {
  useDocumentTitle(`${title} · voicecase`);
  return (
    <main>
      <SyntheticNotice />
      <Stack maw={460} mx="auto" px="md" py="8vh">
        <Stack gap={4} align="center">
          <Brand />
          <Text size="sm" c="dimmed">
            Forensic voice comparison
          </Text>
        </Stack>
        <Paper withBorder p="xl">
          <Title order={1} size="1.3rem" mb="md">
            {title}
          </Title>
          {children}
        </Paper>
      </Stack>
    </main>
  );
}
