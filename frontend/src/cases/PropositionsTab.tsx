import { Alert, Button, Stack } from "@mantine/core";
import { useState } from "react";
import { api } from "../api/client";
import { Facts } from "../components/Facts";
import { formatDateTime } from "../components/format";
import { Section } from "../components/Section";
import { useIsKept } from "../kept/store";
import { CaseForm, type Details } from "./CaseForm";
import { Custody } from "./Custody";
import { PropositionPair } from "./PropositionPair";
import { Sharing } from "./Sharing";
import { Speakers } from "./Speakers";
import { useCase } from "./useCase";

export default function PropositionsTab() {
  const current = useCase();
  const name = `case ${current.id}`;
  const [editing, setEditing] = useState(useIsKept(name));
  const params = { path: { case_id: current.id } };
  const change = api.useMutation("put", "/api/cases/{case_id}", { meta: { inline: true } });
  const declare = api.useMutation("put", "/api/cases/{case_id}");
  const { declaration } = current;
  const details: Details = {
    reference: current.reference,
    title: current.title,
    relevant_population: current.propositions.relevant_population,
    questioned_speaker: current.questioned_speaker,
    known_speaker: current.known_speaker,
    suspect_not_in_population: declaration !== null,
  };

  if (editing && current.can_edit) {
    return (
      <Stack>
        <Alert color="gray">
          An analysis is for the relevant population that it started with. If you change that, start
          a new one. Names can be corrected freely.
        </Alert>
        <CaseForm
          name={name}
          initial={details}
          action="Save"
          saving={change}
          onSave={(body, seen) =>
            change.mutateAsync(
              { params, body: { ...body, seen } },
              { onSuccess: () => setEditing(false) },
            )
          }
          onCancel={() => setEditing(false)}
        />
      </Stack>
    );
  }
  return (
    <Stack>
      <Section
        title="Propositions"
        description="The likelihood ratio says how much more probable the evidence is under one of these than under the other."
        actions={
          current.can_edit && (
            <Button variant="default" onClick={() => setEditing(true)}>
              Edit
            </Button>
          )
        }
      >
        <Stack>
          <PropositionPair propositions={current.propositions} />
          <Facts
            items={[
              ["Relevant population", details.relevant_population],
              [
                "Suspect not in the population",
                declaration
                  ? `Declared by ${declaration.by}, ${formatDateTime(declaration.at)}`
                  : "Not declared yet",
              ],
              ["Opened", `By ${current.owner.name}, ${formatDateTime(current.created_at)}`],
            ]}
          />
          {!declaration && current.can_edit && (
            <div>
              <Button
                loading={declare.isPending}
                onClick={() =>
                  declare.mutate({
                    params,
                    body: { ...details, suspect_not_in_population: true, seen: details },
                  })
                }
              >
                I declare that the suspect is not in the population
              </Button>
            </div>
          )}
        </Stack>
      </Section>
      <Speakers />
      <Sharing />
      {current.is_owner && <Custody />}
    </Stack>
  );
}
