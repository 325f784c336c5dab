import { Button, Code, Group, Stack, Text } from "@mantine/core";
import { IconPackageExport } from "@tabler/icons-react";

import { Section } from "../components/Section";

export function ExportBundle({ caseId }: { caseId: string }) {
  return (
    <Section title="Bundle for another expert">
      <Stack gap="sm">
        <Text size="sm">
          One file with the exhibits, markings, conditions, every analysis, the history and the
          issued reports. It holds no population audio, and population speakers appear only under
          pseudonyms. With it, <Code>voicecase reproduce</Code> recomputes the results on any
          computer, and another laboratory can import the case.
        </Text>
        <Group gap="sm">
          <Button
            component="a"
            href={`/api/cases/${caseId}/bundle`}
            download
            variant="default"
            leftSection={<IconPackageExport size={16} />}
          >
            Export the bundle
          </Button>
          <Text size="sm">With long exhibits, the download can take a minute to start.</Text>
        </Group>
      </Stack>
    </Section>
  );
}
