import { SimpleGrid, Text } from "@mantine/core";
import { Section } from "../components/Section";
import { Player } from "../recordings/Player";
import { type Analysis, useAnalysisAddress } from "./useAnalysis";

export function Lookalikes({ analysis }: { analysis: Analysis }) {
  const who = analysis.suspects ? "suspect" : "speaker";
  const title = `Is the ${who} in the population?`;
  const { urlOf } = useAnalysisAddress();
  if (analysis.lookalikes.length === 0) {
    return (
      <Section title={title}>
        <Text size="sm">
          No population recording scored like the {who}. This check is only as good as the system,
          so it does not replace the declaration.
        </Text>
      </Section>
    );
  }
  return (
    <Section
      title={title}
      description={`These population recordings score most like the ${who}. A few will by chance. Listen, and if one is the same person, leave that speaker out with a filter in a new analysis.`}
    >
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
        {analysis.exhibits.map(
          (each, place) =>
            each.side === "known" && (
              <div key={each.marking_id}>
                <Text size="sm" fw={600} truncate>
                  In this case: <bdi>{each.speaker}</bdi>
                </Text>
                <Text size="sm" mb={4} truncate>
                  <bdi>{each.name}</bdi>
                </Text>
                <Player label={each.name} src={urlOf(`markings/${place}/audio`)} />
              </div>
            ),
        )}
        {analysis.lookalikes.map((each, place) => (
          <div key={place}>
            <Text size="sm" fw={600}>
              Speaker <bdi>{each.speaker}</bdi>
              {each.like && (
                <>
                  , like <bdi>{each.like}</bdi>
                </>
              )}
            </Text>
            <Text size="sm" mb={4} truncate>
              <bdi>{each.name}</bdi>
            </Text>
            {each.audible ? (
              <Player label={each.name} src={urlOf(`lookalikes/${place}/audio`)} />
            ) : (
              <Text size="sm">This recording is no longer in the population.</Text>
            )}
          </div>
        ))}
      </SimpleGrid>
    </Section>
  );
}
