import { Button, Group, Stack, Text, Textarea } from "@mantine/core";
import { Link } from "react-router";
import { api } from "../api/client";
import { useCase } from "../cases/useCase";
import { ErrorAlert } from "../components/ErrorAlert";
import { Section } from "../components/Section";
import { Cautions } from "../components/Cautions";
import { useKept } from "../kept/store";
import { reasonNeeded } from "../validations/ValidationTable";
import { type Analysis, useAnalysisAddress } from "./useAnalysis";

interface Props {
  analysis: Analysis;
  /** The validations that would be accepted. */
  chosen: Analysis["validations"];
}

export function Acceptance({ analysis, chosen }: Props) {
  const current = useCase();
  const { path } = useAnalysisAddress();
  const several = analysis.validations.length > 1;
  const useless = analysis.status === "unusable";
  const [reason, setReason] = useKept(`acceptance ${analysis.id}`, "");
  const accept = api.useMutation("post", "/api/cases/{case_id}/analyses/{analysis_id}/acceptance", {
    meta: { inline: true },
  });

  if (!current.can_edit) {
    return (
      <Section title="Acceptance">
        <Text>Recordings are compared only under a validation that has been accepted.</Text>
      </Section>
    );
  }
  const changed = analysis.outdated.length > 0 || analysis.withdrawn_speakers > 0;
  if (useless || changed || analysis.superseded) {
    return (
      <Section title={`${several ? "These validations" : "This validation"} cannot be accepted`}>
        <Stack align="start">
          <Text>
            {useless
              ? "More training speakers, more marked speech or another system may do better. If nothing does, report that no evaluation was possible."
              : changed
                ? "Its inputs have changed since it started. A new analysis reuses whatever work it can."
                : "An earlier voicecase made it, without testing whether the exhibits fit it."}
          </Text>
          <Button component={Link} to={`/cases/${current.id}/analyses/new?from=${analysis.id}`}>
            Start a new analysis
          </Button>
        </Stack>
      </Section>
    );
  }
  const cause = reasonNeeded(chosen);
  const needsReason = cause !== null;
  const unexplained = analysis.second_voices.filter((each) => !each.marking.one_voice);
  return (
    <Section
      title={several ? "Accept the ticked validations?" : "Accept this validation?"}
      description="Accept a validation if its speakers and conditions are enough like the case's, and the system did well enough. The recordings are then compared. That cannot be undone, and the result stays on record whatever it is."
    >
      <Stack>
        <Cautions
          title="No likelihood ratio will be given for this"
          items={several ? [] : analysis.obstacles}
        />
        <Cautions
          items={unexplained.map(
            ({ name }) =>
              `${name} may hold a second voice, as the top of this page shows. Mend its marking and start a new analysis, or give a reason there.`,
          )}
        />
        <Textarea
          label={needsReason ? "Reason for accepting" : "Reason for accepting (optional)"}
          description={
            needsReason
              ? `${cause}, so say why the case can still rest on ${several ? "the validations that need a reason" : "this validation"}. The report prints it.`
              : "The report prints it."
          }
          required={needsReason}
          autosize
          minRows={needsReason ? 3 : 1}
          maxLength={2000}
          value={reason}
          onChange={(event) => setReason(event.currentTarget.value)}
        />
        <ErrorAlert error={accept.error} />
        <Group>
          <Button
            loading={accept.isPending}
            disabled={
              chosen.length === 0 || unexplained.length > 0 || (needsReason && !reason.trim())
            }
            onClick={() =>
              accept.mutate(
                {
                  params: { path },
                  body: { reason, validations: chosen.map((each) => each.number) },
                },
                { onSuccess: () => window.scrollTo(0, 0) },
              )
            }
          >
            Accept and compare
          </Button>
        </Group>
      </Stack>
    </Section>
  );
}
