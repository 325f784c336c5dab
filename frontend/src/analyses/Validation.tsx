import { Button, Grid, Group, Stack, Text } from "@mantine/core";
import { IconFileText } from "@tabler/icons-react";
import { Link } from "react-router";
import type { Schemas } from "../api/client";
import { DownloadButton } from "../components/DownloadButton";
import { formatDateTime } from "../components/format";
import { Section } from "../components/Section";
import { FigureView } from "../figures/FigureView";
import { Cautions } from "../components/Cautions";
import classes from "../components/Headline.module.css";
import { useAnalysisAddress } from "./useAnalysis";

interface Props {
  title: string;
  validation: Schemas["ValidationView"];
  acceptance: Schemas["Acceptance"] | null;
  withPlot: boolean;
}

export function Validation({ title, validation, acceptance, withPlot }: Props) {
  const { page, which, figureUrl } = useAnalysisAddress();
  const tippett = withPlot && validation.tippett;
  const measures = validation.measures.map(({ label, value, meaning }) => (
    <div key={label}>
      <Group justify="space-between" gap="xs">
        <Text size="sm" fw={600}>
          {label}
        </Text>
        <Text size="sm" fw={600}>
          {value}
        </Text>
      </Group>
      <Text size="sm" c="dimmed">
        {meaning}
      </Text>
    </div>
  ));
  return (
    <Section title={title} description={`Tested where the answer was known: ${validation.trials}.`}>
      <Stack>
        <Grid gap="xl">
          <Grid.Col span={{ base: 12, md: 5 }}>
            <Stack gap="sm">
              <Stack gap="xs" className={classes.panel}>
                <Group gap="xl" align="end">
                  <div>
                    <Text size="sm" fw={600}>
                      Cllr
                    </Text>
                    <div className={classes.number}>{validation.cllr}</div>
                  </div>
                  <div>
                    <Text size="sm">95% interval</Text>
                    <Text size="xl">{validation.cllr_interval}</Text>
                  </div>
                </Group>
                <Text size="sm">
                  Cllr is the cost of weak and misleading answers. 0 is perfect, and at 1 the system
                  tells you nothing.
                </Text>
                <Text fw={600}>{validation.meaning}</Text>
              </Stack>
              {tippett && measures}
            </Stack>
          </Grid.Col>
          <Grid.Col span={{ base: 12, md: 7 }}>
            {tippett ? (
              <FigureView figure={tippett} downloadUrl={figureUrl} height={360} />
            ) : (
              <Stack gap="sm">{measures}</Stack>
            )}
          </Grid.Col>
        </Grid>
        <Cautions items={validation.warnings} />
        {validation.exclusions > 0 && (
          <Text size="sm">
            The validation report lists what was left out, and why. Pairs from a single session
            always are.
          </Text>
        )}
        {acceptance && (
          <Text size="sm">
            Accepted by <bdi>{acceptance.by}</bdi>, {formatDateTime(acceptance.at)}.{" "}
            {acceptance.reason && (
              <>
                Reason: <bdi>{acceptance.reason}</bdi>
              </>
            )}
          </Text>
        )}
        <Group gap="xs">
          <Button
            component={Link}
            to={`${page}/report${which}`}
            variant="light"
            leftSection={<IconFileText size={16} />}
          >
            Read the validation report
          </Button>
          <Downloads />
        </Group>
      </Stack>
    </Section>
  );
}

export function Downloads() {
  const { urlOf } = useAnalysisAddress();
  return (
    <>
      <DownloadButton href={urlOf("report.pdf")}>Report as PDF</DownloadButton>
      <DownloadButton href={urlOf("trials.csv")}>Trials as CSV</DownloadButton>
    </>
  );
}
