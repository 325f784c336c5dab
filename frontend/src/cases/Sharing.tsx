import { Button, Group, Select, Stack, Table } from "@mantine/core";
import { useState } from "react";
import { api } from "../api/client";
import { DataTable } from "../components/DataTable";
import { Section } from "../components/Section";
import { useCase } from "./useCase";

export function Sharing() {
  const current = useCase();
  const unshare = api.useMutation("delete", "/api/cases/{case_id}/colleagues/{user_id}");
  const rows = [
    { person: current.owner, part: "Owner", removable: false },
    ...current.shared_with.map((person) => ({
      person,
      part: "Works on it",
      removable: current.is_owner,
    })),
    ...current.reviewers.map((person) => ({
      person,
      part: "Reviews it, read-only",
      removable: false,
    })),
  ];
  return (
    <Section title="People" description="Only these people can open the case.">
      <Stack>
        <DataTable label="People" head={["Name", "Part in the case"]}>
          {rows.map(({ person, part, removable }) => (
            <Table.Tr key={`${person.id} ${part}`}>
              <Table.Td>
                <bdi>{person.name}</bdi>
              </Table.Td>
              <Table.Td>
                <Group justify="space-between">
                  {part}
                  {removable && (
                    <Button
                      variant="subtle"
                      size="compact-sm"
                      aria-label={`Stop sharing with ${person.name}`}
                      onClick={() =>
                        unshare.mutate({
                          params: { path: { case_id: current.id, user_id: person.id } },
                        })
                      }
                    >
                      Stop sharing
                    </Button>
                  )}
                </Group>
              </Table.Td>
            </Table.Tr>
          ))}
        </DataTable>
        {current.is_owner && current.can_edit && <Share />}
      </Stack>
    </Section>
  );
}

function Share() {
  const current = useCase();
  const [chosen, setChosen] = useState<string | null>(null);
  const people = api.useQuery("get", "/api/people", {
    params: { query: { role: "practitioner" } },
  });
  const share = api.useMutation("put", "/api/cases/{case_id}/colleagues/{user_id}");
  const already = new Set([current.owner, ...current.shared_with].map((person) => person.id));
  const others = (people.data ?? []).filter((person) => !already.has(person.id));
  return (
    <Group align="end">
      <Select
        label="Share with a practitioner"
        searchable
        nothingFoundMessage="No other practitioner"
        data={others.map((person) => ({
          value: person.id,
          label: `${person.name} (${person.username})`,
        }))}
        value={chosen}
        onChange={setChosen}
      />
      <Button
        variant="default"
        disabled={!chosen}
        loading={share.isPending}
        onClick={() => {
          if (!chosen) return;
          const params = { path: { case_id: current.id, user_id: chosen } };
          share.mutate({ params }, { onSuccess: () => setChosen(null) });
        }}
      >
        Share
      </Button>
    </Group>
  );
}
