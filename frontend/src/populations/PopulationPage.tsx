import { Alert, Button, Stack, Tabs } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconAlertTriangle, IconUpload } from "@tabler/icons-react";
import { useMemo } from "react";
import { Link } from "react-router";

import type { Schemas } from "../api/client";
import { EmptyState } from "../components/EmptyState";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { useInAddress } from "../components/useInAddress";
import { EVERYONE, type Filter, filterFrom } from "./filters";
import { PopulationFacts } from "./PopulationFacts";
import { PopulationFilter } from "./PopulationFilter";
import { RecordingList } from "./RecordingList";
import { SpeakerTable } from "./SpeakerTable";
import { useIsAdmin, usePopulation } from "./usePopulation";
import { Withdrawals } from "./Withdrawals";
import { counted } from "./words";

type Population = Schemas["PopulationOut"];

export default function PopulationPage() {
  const isAdmin = useIsAdmin();
  return (
    <Loaded query={usePopulation()}>
      {(population) => (
        <>
          <PageHeader
            title={population.name}
            description={population.description}
            crumbs={[{ label: "Populations", to: "/populations" }]}
            actions={
              isAdmin && (
                <Button
                  component={Link}
                  to={`/populations/${population.id}/import`}
                  leftSection={<IconUpload size={16} />}
                >
                  {population.importing ? "Continue the import" : "Import recordings"}
                </Button>
              )
            }
          />
          <Stack>
            <PopulationFacts population={population} />
            <Contents key={population.id} population={population} />
          </Stack>
        </>
      )}
    </Loaded>
  );
}

function Contents({ population }: { population: Population }) {
  const isAdmin = useIsAdmin();
  const [tab, setTab] = useInAddress("tab", "speakers");
  const [written, write] = useInAddress("filter");
  const typed = useMemo(() => filterFrom(written), [written]);
  const setFilter = (next: Filter) => write(JSON.stringify(next));
  const [filter] = useDebouncedValue(typed, 200);
  const shown = { populationId: population.id, filter };
  const filtered = (view: React.ReactNode) =>
    population.recordings === 0 ? (
      <EmptyState title="No recordings yet">
        {isAdmin
          ? "Import a folder of recordings with the button above."
          : "Ask a lab admin to import them."}
      </EmptyState>
    ) : (
      <Stack>
        <PopulationFilter populationId={population.id} value={typed} onChange={setFilter} />
        {view}
      </Stack>
    );
  const key = JSON.stringify(filter);
  const hasCopies = population.held_copies > 0;
  const offered: Record<string, boolean> = {
    speakers: true,
    copies: hasCopies,
    withdrawals: isAdmin,
  };
  return (
    <>
      {hasCopies && (
        <Alert color="yellow" icon={<IconAlertTriangle />} role="status">
          Kept out of analyses: {counted(population.held_copies, "recording")} with the same audio
          as another session or speaker. See “Suspected copies”.
        </Alert>
      )}
      <Tabs
        value={offered[tab] ? tab : "recordings"}
        onChange={(name) => setTab(name ?? "speakers")}
        keepMounted={false}
      >
        <Tabs.List mb="md">
          <Tabs.Tab value="speakers">Speakers</Tabs.Tab>
          <Tabs.Tab value="recordings">Recordings</Tabs.Tab>
          {hasCopies && <Tabs.Tab value="copies">Suspected copies</Tabs.Tab>}
          {isAdmin && <Tabs.Tab value="withdrawals">Withdrawals</Tabs.Tab>}
        </Tabs.List>
        <Tabs.Panel value="speakers">{filtered(<SpeakerTable key={key} {...shown} />)}</Tabs.Panel>
        <Tabs.Panel value="recordings">{filtered(<RecordingList {...shown} />)}</Tabs.Panel>
        <Tabs.Panel value="copies">
          <RecordingList populationId={population.id} filter={EVERYONE} onlyCopies />
        </Tabs.Panel>
        <Tabs.Panel value="withdrawals">
          <Withdrawals populationId={population.id} />
        </Tabs.Panel>
      </Tabs>
    </>
  );
}
