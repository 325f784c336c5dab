import { Button, Group, Tabs, Text } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";

import { api, type Schemas } from "../api/client";
import { DownloadButton } from "../components/DownloadButton";
import { Loaded } from "../components/Loaded";
import { useInAddress } from "../components/useInAddress";
import { DocumentView } from "../figures/DocumentView";
import { pictureUrl, REPORT, type Report, stands, useReportAddress } from "./report";

function Part({ report, link }: { report: Report; link: Schemas["DocumentLink"] }) {
  const { path, url } = useReportAddress(report);
  const address = `${url}/documents/${link.name}`;
  // The revision is part of the request, so that no older wording is ever shown from memory.
  const document = api.useQuery(
    "get",
    `${REPORT}/documents/{name}`,
    { params: { path: { ...path, name: link.name }, query: { revision: report.revision } } },
    { staleTime: "static", gcTime: 0 },
  );
  return (
    <>
      <Group my="md" gap="sm">
        <Button
          component="a"
          href={`${address}/pdf`}
          download
          variant={stands(report) ? "filled" : "default"}
          leftSection={<IconDownload size={16} />}
        >
          Download the {report.replaced_by ? "replaced" : link.pdf_sha256 ? "issued" : "draft"} PDF
        </Button>
        <DownloadButton href={`${address}/docx`}>Editable copy for Word</DownloadButton>
        {link.pdf_sha256 && (
          <Text size="xs" style={{ overflowWrap: "anywhere" }}>
            The PDF's SHA-256: {link.pdf_sha256}
          </Text>
        )}
      </Group>
      <Loaded query={document}>
        {(data) => (
          <DocumentView
            document={data}
            logoUrl={report.has_logo ? `${url}/logo` : undefined}
            pictureUrl={(sha256) => pictureUrl(path.case_id, sha256)}
            downloadUrl={(name, format) => `${address}/figures/${name}.${format}`}
          />
        )}
      </Loaded>
    </>
  );
}

export function ReportDocuments({ report }: { report: Report }) {
  const [part, setPart] = useInAddress("part", "case");
  const shown = report.documents.some(({ name }) => name === part) ? part : "case";
  return (
    <Tabs value={shown} onChange={(name) => setPart(name ?? "case")} keepMounted={false}>
      <Tabs.List aria-label="Parts of the report">
        {report.documents.map((link) => (
          <Tabs.Tab key={link.name} value={link.name}>
            {link.label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {report.documents.map((link) => (
        <Tabs.Panel key={link.name} value={link.name}>
          <Part report={report} link={link} />
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
