import { Anchor, Button, Group, ScrollArea, Stack, Text, Title } from "@mantine/core";
import { Link } from "react-router";
import { PropositionPair } from "../cases/PropositionPair";
import { useCase } from "../cases/useCase";
import { Facts } from "../components/Facts";
import { formatDateTime } from "../components/format";
import { JobProgress } from "../components/JobProgress";
import { Loaded } from "../components/Loaded";
import { Section } from "../components/Section";
import { SecondVoiceNotice } from "../exhibits/SecondVoice";
import { AnalysisList, Elsewhere } from "./AnalysisList";
import { Cautions } from "../components/Cautions";
import { Result } from "./Result";
import { type Analysis, isWorking, useAnalysis } from "./useAnalysis";
import { Validations } from "./Validations";

export default function AnalysisPage() {
  return <Loaded query={useAnalysis()}>{(analysis) => <Page analysis={analysis} />}</Loaded>;
}

function Page({ analysis }: { analysis: Analysis }) {
  const current = useCase();
  const { related, approved_method: method } = analysis;
  const others = related.in_this_case.filter((each) => each.id !== analysis.id);
  const compared = analysis.comparisons.length > 0 || analysis.status === "compared";
  return (
    <Stack>
      <Group justify="space-between">
        <Group gap="sm" align="baseline">
          <Title order={2} fz="xl">
            Analysis {analysis.number}
          </Title>
          <Text size="sm" c="dimmed">
            Started by <bdi>{analysis.started_by}</bdi>, {formatDateTime(analysis.started_at)}
          </Text>
        </Group>
        {current.can_edit && (
          <Button
            component={Link}
            to={`/cases/${current.id}/analyses/new?from=${analysis.id}`}
            variant="default"
            size="xs"
          >
            New analysis from this one
          </Button>
        )}
      </Group>
      <Cautions title="This analysis no longer fits the case" items={analysis.outdated} />
      {analysis.recompute && (
        <Cautions title="Compute this result again" items={[analysis.recompute]} />
      )}
      {method && (
        <Text size="sm">
          It uses the approved method{" "}
          <Anchor component={Link} to={`/methods/${method.id}`} inherit underline="always">
            <bdi>{method.title}</bdi>
          </Anchor>
          {method.status !== "approved" && `, which has since been ${method.status}`}.
        </Text>
      )}
      {analysis.withdrawn_speakers > 0 && (
        <Cautions
          items={[
            `Speakers that it used and who have since been withdrawn: ${analysis.withdrawn_speakers}.`,
          ]}
        />
      )}
      {analysis.second_voices.map(({ exhibit_id, marking_id, name, marking, sample_rate_hz }) => (
        <SecondVoiceNotice
          key={marking_id}
          exhibitId={exhibit_id}
          markingId={marking_id}
          name={name}
          marking={marking}
          spans={marking.second_voice}
          rateHz={sample_rate_hz}
        />
      ))}
      {(isWorking(analysis) || analysis.status === "failed") && <Work analysis={analysis} />}
      {compared && <Result analysis={analysis} />}
      <Validations key={analysis.id} analysis={analysis} compared={compared} />
      <Inputs analysis={analysis} />
      <Section title="Other analyses of these recordings">
        <Stack gap="xs">
          {others.length > 0 ? (
            <AnalysisList analyses={others} />
          ) : (
            <Text size="sm">There is no other in this case.</Text>
          )}
          <Elsewhere count={related.in_other_cases} />
        </Stack>
      </Section>
    </Stack>
  );
}

function Work({ analysis }: { analysis: Analysis }) {
  const [title, description] =
    analysis.status === "comparing" || analysis.approved_method || analysis.validations.length
      ? ["Comparison", "The case's recordings are being compared by the system that was accepted."]
      : [
          "Validation",
          "The system is trained on some speakers and then tested on others. The case's recordings are not compared yet.",
        ];
  return (
    <Section title={title} description={analysis.failure === null ? description : undefined}>
      {analysis.job_id ? (
        <JobProgress key={analysis.job_id} jobId={analysis.job_id} />
      ) : (
        <Text>{analysis.failure}</Text>
      )}
    </Section>
  );
}

function Inputs({ analysis }: { analysis: Analysis }) {
  const side = (name: "questioned" | "known") => (
    <ScrollArea.Autosize mah={130} type="auto" viewportProps={{ tabIndex: 0 }}>
      {analysis.exhibits
        .filter((each) => each.side === name)
        .map((each) => (
          <div key={each.marking_id}>
            <bdi>{each.name}</bdi> (<bdi>{each.speaker}</bdi>), version {each.marking_version} of
            its marking
          </div>
        ))}
    </ScrollArea.Autosize>
  );
  return (
    <Section
      title="What this analysis used"
      description="These were fixed when it started. Later edits never alter it."
    >
      <Stack>
        {analysis.pairs === 1 && <PropositionPair propositions={analysis.propositions} />}
        <Facts
          items={[
            ["Questioned", side("questioned")],
            [analysis.suspects ? "Known" : "Also questioned", side("known")],
            ["Controls", analysis.controls.join("; ") || "None was named"],
            [
              "Selection",
              analysis.selection.map((sentence) => <div key={sentence}>{sentence}</div>),
            ],
            ["Questioned condition", analysis.conditions.questioned],
            ["Known condition", analysis.conditions.known],
            [
              "System",
              analysis.systems.join(" + ") + (analysis.systems.length > 1 ? ", fused" : ""),
            ],
          ]}
        />
      </Stack>
    </Section>
  );
}
