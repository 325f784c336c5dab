import { Code, List, Stack, Text } from "@mantine/core";
import { useNavigate } from "react-router";

import type { Schemas } from "../api/client";
import { useUpload } from "../api/upload";
import { FileDrop } from "../components/FileDrop";
import { JobProgress } from "../components/JobProgress";
import { PageHeader } from "../components/PageHeader";
import { Section } from "../components/Section";
import { UploadProgress } from "../components/UploadProgress";

export default function ImportPage() {
  const navigate = useNavigate();
  const upload = useUpload<Schemas["ImportedCase"]>();
  const imported = upload.data;
  return (
    <Stack maw={800}>
      <PageHeader
        title="Import a case"
        description="Open a bundle that a laboratory exported as a new case of your own, to mark it again or to try your own population."
      />
      <Section title="The bundle">
        <Stack>
          <FileDrop
            label="Choose a case bundle"
            hint="The .zip file from a case's Report tab. Every file in it is checked against its hash."
            disabled={upload.isPending}
            onFiles={([file]) => file && upload.mutate({ url: "/api/bundles", fields: { file } })}
          />
          <UploadProgress upload={upload} />
          {imported && (
            <JobProgress
              key={imported.job_id}
              jobId={imported.job_id}
              onDone={() => void navigate(`/cases/${imported.case_id}`)}
            />
          )}
        </Stack>
      </Section>
      <Section title="What you get">
        <List size="sm" spacing="xs">
          <List.Item>The propositions, the exhibits and their latest markings.</List.Item>
          <List.Item>The recording conditions that were simulated, with their sounds.</List.Item>
        </List>
        <Text size="sm" mt="sm">
          The other laboratory's analyses and reports stay in the bundle, since they rest on its
          population. To check them, run <Code>voicecase reproduce</Code> on the file.
        </Text>
      </Section>
    </Stack>
  );
}
