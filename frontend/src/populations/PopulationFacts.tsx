import { Button, Modal } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useNavigate } from "react-router";

import { api, type Schemas } from "../api/client";
import { ConfirmButton } from "../components/ConfirmButton";
import { Facts } from "../components/Facts";
import { formatDuration } from "../components/format";
import { Section } from "../components/Section";
import { DetailsForm } from "./DetailsForm";
import { about, useIsAdmin } from "./usePopulation";
import { counted } from "./words";

export function PopulationFacts({ population }: { population: Schemas["PopulationOut"] }) {
  const [editing, { open, close }] = useDisclosure();
  const navigate = useNavigate();
  const params = about(population.id);
  const edit = api.useMutation("put", "/api/populations/{population_id}", {
    meta: { inline: true },
  });
  const remove = api.useMutation("delete", "/api/populations/{population_id}");
  const recordings = counted(population.recordings, "recording");
  return (
    <Section
      title="About this population"
      actions={
        useIsAdmin() && (
          <>
            <Button size="xs" variant="default" onClick={open}>
              Edit details
            </Button>
            <ConfirmButton
              size="xs"
              color="red"
              title="Delete this population?"
              message={`This erases its ${recordings} for good. A population that an analysis or study has used cannot be deleted.`}
              loading={remove.isPending}
              onConfirm={() =>
                remove.mutate({ params }, { onSuccess: () => void navigate("/populations") })
              }
            >
              Delete
            </ConfirmButton>
          </>
        )
      }
    >
      <Facts
        items={[
          [
            "Size",
            `${counted(population.speakers, "speaker")}, ${recordings}, ${formatDuration(population.duration_s)}`,
          ],
          ["Source", population.source || "Not recorded"],
          ["Consent", population.consent || "Not recorded"],
        ]}
      />
      <Modal opened={editing} onClose={close} title="Edit details" size="lg">
        <DetailsForm
          initial={population}
          action="Save"
          saving={edit}
          onSubmit={(body, seen) =>
            edit.mutateAsync({ params, body: { ...body, seen } }, { onSuccess: close })
          }
        />
      </Modal>
    </Section>
  );
}
