import { Anchor, Badge, Button, Group, Modal, Table, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconPlus } from "@tabler/icons-react";
import { keepPreviousData } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";

import { api, type Schemas } from "../api/client";
import { EmptyState } from "../components/EmptyState";
import { formatCount, formatDuration } from "../components/format";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { PagedTable } from "../components/PagedTable";
import { useMainPaging } from "../components/usePaging";
import { DetailsForm } from "./DetailsForm";
import { useIsAdmin } from "./usePopulation";

export default function PopulationsPage() {
  const isAdmin = useIsAdmin();
  const paging = useMainPaging();
  const populations = api.useQuery(
    "get",
    "/api/populations",
    { params: { query: paging.query } },
    { placeholderData: keepPreviousData },
  );
  return (
    <>
      <PageHeader
        title="Populations"
        description="Recordings of known speakers. An analysis selects those who fit its case, to train and test a system."
        actions={isAdmin && <NewPopulation />}
      />
      <Loaded query={populations}>
        {({ items, total }) =>
          total === 0 ? (
            <EmptyState title="No populations yet">
              {isAdmin
                ? "Choose “New population”, and then import a folder of recordings."
                : "Ask a lab admin to import one. No analysis can start without it."}
            </EmptyState>
          ) : (
            <PagedTable
              paging={paging}
              total={total}
              label="Populations"
              head={["Name", "Speakers", "Recordings", "Length"]}
            >
              {items.map((each) => (
                <PopulationRow key={each.id} population={each} />
              ))}
            </PagedTable>
          )
        }
      </Loaded>
    </>
  );
}

function PopulationRow({ population }: { population: Schemas["PopulationOut"] }) {
  return (
    <Table.Tr>
      <Table.Td>
        <Group gap="xs">
          <Anchor component={Link} to={`/populations/${population.id}`} fw={600} size="sm">
            <bdi>{population.name}</bdi>
          </Anchor>
          {population.importing && <Badge color="gray">Import unfinished</Badge>}
          {population.held_copies > 0 && <Badge color="yellow">Suspected copies</Badge>}
        </Group>
        <Text size="xs" c="dimmed" lineClamp={1} maw={560}>
          {population.description}
        </Text>
      </Table.Td>
      <Table.Td>{formatCount(population.speakers)}</Table.Td>
      <Table.Td>{formatCount(population.recordings)}</Table.Td>
      <Table.Td>{formatDuration(population.duration_s)}</Table.Td>
    </Table.Tr>
  );
}

function NewPopulation() {
  const [opened, { open, close }] = useDisclosure();
  const navigate = useNavigate();
  const create = api.useMutation("post", "/api/populations", { meta: { inline: true } });
  return (
    <>
      <Button leftSection={<IconPlus size={16} />} onClick={open}>
        New population
      </Button>
      <Modal opened={opened} onClose={close} title="New population" size="lg">
        <DetailsForm
          action="Create and import"
          saving={create}
          onSubmit={(body) =>
            create.mutateAsync(
              { body },
              { onSuccess: ({ id }) => void navigate(`/populations/${id}/import`) },
            )
          }
        />
      </Modal>
    </>
  );
}
