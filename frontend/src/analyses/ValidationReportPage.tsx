import { Button, Group, Stack } from "@mantine/core";
import { IconArrowLeft } from "@tabler/icons-react";
import { Link } from "react-router";
import { api } from "../api/client";
import { Loaded } from "../components/Loaded";
import { DocumentView } from "../figures/DocumentView";
import { useLogoUrl } from "../laboratory/useLogoUrl";
import { useAnalysisAddress } from "./useAnalysis";
import { Downloads } from "./Validation";

export default function ValidationReportPage() {
  const { path, query, page, which, figureUrl } = useAnalysisAddress();
  const report = api.useQuery("get", "/api/cases/{case_id}/analyses/{analysis_id}/report", {
    params: { path, query },
  });
  const logoUrl = useLogoUrl();
  return (
    <Stack>
      <Group justify="space-between">
        <Button
          component={Link}
          to={page + which}
          variant="subtle"
          leftSection={<IconArrowLeft size={16} />}
        >
          Back to the analysis
        </Button>
        <Group gap="xs">
          <Downloads />
        </Group>
      </Group>
      <Loaded query={report}>
        {(document) => (
          <DocumentView document={document} downloadUrl={figureUrl} logoUrl={logoUrl} />
        )}
      </Loaded>
    </Stack>
  );
}
