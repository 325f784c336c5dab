import { SimpleGrid, Text } from "@mantine/core";
import { useCase } from "../cases/useCase";
import { Section } from "../components/Section";
import { Player } from "../recordings/Player";
import { type Analysis, useAnalysisAddress } from "./useAnalysis";

const TITLE = "Is the suspect in the population?";

export function Lookalikes({ analysis }: { analysis: Analysis }) {
  const caseId = useCase().id;
  const { url } = useAnalysisAddress();
  if (analysis.lookalikes.length === 0) {
    return (
      <Section title={TITLE}>
        <Text size="sm">
          No population recording scored like the suspect. This check is only as good as the system,
          so it does not replace the declaration.
        </Text>
      </Section>
    );
  }
  return (
    <Section
      title={TITLE}
      description="These population recordings score most like the suspect. A few will by chance. Listen, and if one is the suspect, leave that speaker out with a filter in a new analysis."
    >
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
        {analysis.exhibits
          .filter((each) => each.side === "known")
          .map((each) => (
            <div key={each.exhibit_id}>
              <Text size="sm" fw={600}>
                The suspect
              </Text>
              <Text size="sm" mb={4} truncate>
                <bdi>{each.name}</bdi>
              </Text>
              <Player
                label={each.name}
                src={`/api/cases/${caseId}/exhibits/${each.exhibit_id}/audio?channel=${each.channel ?? 1}`}
              />
            </div>
          ))}
        {analysis.lookalikes.map((each, place) => (
          <div key={place}>
            <Text size="sm" fw={600}>
              Speaker <bdi>{each.speaker}</bdi>
            </Text>
            <Text size="sm" mb={4} truncate>
              <bdi>{each.name}</bdi>
            </Text>
            {each.audible ? (
              <Player label={each.name} src={`${url}/lookalikes/${place}/audio`} />
            ) : (
              <Text size="sm">This recording is no longer in the population.</Text>
            )}
          </div>
        ))}
      </SimpleGrid>
    </Section>
  );
}
