import { Grid, List, SimpleGrid, Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/client";
import { type DownloadUrl, FigureView } from "../figures/FigureView";
import { Player } from "../recordings/Player";
import { Outcome } from "./Outcome";

interface Props {
  comparison: Schemas["ComparisonDetail"];
  urlOf: (part: string) => string;
  figureUrl: DownloadUrl;
}

/** One pair: its ratio, its Tippett plot and both voices. */
export function ComparisonDetail({ comparison, urlOf, figureUrl }: Props) {
  const { tippetts, parts, markings } = comparison;
  return (
    <Grid gap="xl">
      <Grid.Col span={{ base: 12, md: tippetts.length ? 5 : 12 }}>
        <Stack>
          <Outcome comparison={comparison} figureUrl={figureUrl} />
          {parts.length > 0 && (
            <List size="sm" spacing={4} aria-label="The ratios that it pools">
              {parts.map(({ place, questioned, known, lr }) => (
                <List.Item key={place}>
                  <bdi>{questioned}</bdi> against <bdi>{known}</bdi>:{" "}
                  <strong>{lr ?? "no ratio"}</strong>
                </List.Item>
              ))}
            </List>
          )}
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: tippetts.length ? 7 : 12 }}>
        <Stack>
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            {markings.map(({ place, name }) => (
              <div key={place}>
                <Text size="sm" mb={4} truncate>
                  Marked speech of <bdi>{name}</bdi>
                </Text>
                <Player label={`Marked speech of ${name}`} src={urlOf(`markings/${place}/audio`)} />
              </div>
            ))}
          </SimpleGrid>
          {tippetts.map((figure) => (
            <FigureView key={figure.name} figure={figure} downloadUrl={figureUrl} height={340} />
          ))}
        </Stack>
      </Grid.Col>
    </Grid>
  );
}
