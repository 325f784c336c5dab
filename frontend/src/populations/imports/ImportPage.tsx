import { Stack } from "@mantine/core";
import { useIsMutating, useMutation } from "@tanstack/react-query";
import { useState } from "react";

import { api, type Schemas } from "../../api/client";
import { ConfirmButton } from "../../components/ConfirmButton";
import { Loaded } from "../../components/Loaded";
import { PageHeader } from "../../components/PageHeader";
import { about, usePopulation } from "../usePopulation";
import { DescriptionStep } from "./DescriptionStep";
import { PreviewStep } from "./PreviewStep";
import { SourceStep } from "./SourceStep";
import { chooseManifest, type Draft, type Dropped } from "./transfer";

export default function ImportPage() {
  return (
    <Loaded query={usePopulation()}>
      {(population) => <Import key={population.id} population={population} />}
    </Loaded>
  );
}

function Import({ population }: { population: Schemas["PopulationOut"] }) {
  const populationId = population.id;
  const params = about(populationId);
  const [dropped, setDropped] = useState<Dropped>(new Map());
  const query = api.useQuery("get", "/api/populations/{population_id}/import", { params });
  const discard = api.useMutation("delete", "/api/populations/{population_id}/import");
  const describe = useMutation({
    mutationFn: (describing: () => Promise<unknown>) => describing(),
    meta: { inline: true },
  });
  const isBusy = useIsMutating() > 0 || query.data?.step === "checking";

  /** A lone table is the manifest. The one in use is read again if it has been corrected. */
  const onListed = (draft: Draft, files: Dropped) => {
    setDropped(files);
    describe.reset();
    const lone = draft.step === "describe" && draft.tables.length === 1 ? draft.tables[0] : null;
    const path = draft.manifest_changed ? draft.manifest_name : lone;
    if (path) describe.mutate(() => chooseManifest(populationId, draft, files, path));
  };

  return (
    <>
      <PageHeader
        title="Import recordings"
        description="Nothing joins the population until you have seen the checked rows. An interrupted import waits here."
        crumbs={[
          { label: "Populations", to: "/populations" },
          { label: population.name, to: `/populations/${populationId}` },
        ]}
        actions={
          query.data && (
            <ConfirmButton
              title="Discard this import?"
              message="What it has uploaded is erased. The population stays as it is."
              loading={discard.isPending}
              onConfirm={() => discard.mutate({ params }, { onSuccess: () => describe.reset() })}
            >
              Discard import
            </ConfirmButton>
          )
        }
      />
      <Loaded query={query}>
        {(draft) => (
          <Stack>
            <SourceStep
              holdsFiles={dropped.size > 0}
              populationId={populationId}
              draft={draft}
              disabled={isBusy}
              onListed={onListed}
            />
            {draft && (
              <DescriptionStep
                key={draft.id}
                populationId={populationId}
                draft={draft}
                dropped={dropped}
                disabled={isBusy}
                describe={describe}
              />
            )}
            {draft && draft.step !== "describe" && (
              <PreviewStep populationId={populationId} draft={draft} dropped={dropped} />
            )}
          </Stack>
        )}
      </Loaded>
    </>
  );
}
