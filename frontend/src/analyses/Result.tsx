import { Button, Modal, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { Link } from "react-router";
import { api, type Schemas } from "../api/client";
import { PropositionPair } from "../cases/PropositionPair";
import { ComparisonDetail } from "../comparisons/ComparisonDetail";
import { ComparisonList } from "../comparisons/ComparisonList";
import { HeatMap } from "../comparisons/HeatMap";
import { Cautions } from "../components/Cautions";
import { DownloadButton } from "../components/DownloadButton";
import { Loaded } from "../components/Loaded";
import { Section } from "../components/Section";
import { type Analysis, useAnalysis, useAnalysisAddress } from "./useAnalysis";

const COMPARISONS = "/api/cases/{case_id}/analyses/{analysis_id}/comparisons";

export function Result({ analysis }: { analysis: Analysis }) {
  const { urlOf } = useAnalysisAddress();
  const several = analysis.pairs > 1;
  return (
    <Section
      title="Result"
      description={
        several &&
        "A ratio above 1 (blue) supports one speaker, and one below 1 (orange) supports two different speakers. Open a pair to see its Tippett plot and hear both voices."
      }
      actions={
        several && <DownloadButton href={urlOf("comparisons.csv")}>Table as CSV</DownloadButton>
      }
    >
      <Stack>
        <Cautions items={analysis.cautions} />
        {several ? <Many suspects={analysis.suspects} /> : <One place={0} />}
      </Stack>
    </Section>
  );
}

function Many({ suspects }: { suspects: boolean }) {
  const { path } = useAnalysisAddress();
  const [place, open] = useState<number | null>(null);
  return (
    <Loaded query={api.useQuery("get", COMPARISONS, { params: { path } })}>
      {({ rows, columns, search }) => (
        <>
          {columns > 1 && (
            <HeatMap
              rows={rows}
              columns={columns}
              heading={(row) => (suspects ? row.known_speaker : row.known)}
              onOpen={open}
            />
          )}
          <ComparisonList rows={rows} suspects={suspects} onOpen={open} />
          <Text size="sm" maw={900}>
            {search} {search && "“By chance” gives that number for each ratio above 1."}
          </Text>
          <Modal opened={place !== null} onClose={() => open(null)} title="Comparison" size={1200}>
            {place !== null && <One place={place} withPropositions />}
          </Modal>
        </>
      )}
    </Loaded>
  );
}

function One({ place, withPropositions }: { place: number; withPropositions?: boolean }) {
  const { path, urlOf, figureUrl } = useAnalysisAddress();
  const query = api.useQuery("get", `${COMPARISONS}/{place}`, {
    params: { path: { ...path, place } },
  });
  const exhibits = useAnalysis().data?.exhibits ?? [];
  const sideBySide = ({ markings }: Schemas["ComparisonDetail"]) =>
    `a=${exhibits[markings[0]!.place]?.marking_id}&b=${exhibits[markings.at(-1)!.place]?.marking_id}`;
  return (
    <Loaded query={query}>
      {(comparison) => (
        <Stack>
          {withPropositions && <PropositionPair propositions={comparison.propositions} />}
          <ComparisonDetail comparison={comparison} urlOf={urlOf} figureUrl={figureUrl} />
          <Button
            component={Link}
            to={`/cases/${path.case_id}/exhibits/listen?${sideBySide(comparison)}`}
            variant="default"
            size="xs"
            w="fit-content"
          >
            Listen side by side
          </Button>
        </Stack>
      )}
    </Loaded>
  );
}
