import { Button, Group, Menu, Table, Text } from "@mantine/core";
import { useState } from "react";

import { api } from "../../api/client";
import { useUser } from "../../api/session";
import { ConfirmButton } from "../../components/ConfirmButton";
import { ErrorAlert } from "../../components/ErrorAlert";
import { formatDateTime, formatDuration } from "../../components/format";
import { Loaded } from "../../components/Loaded";
import { PagedTable } from "../../components/PagedTable";
import { Section } from "../../components/Section";
import { usePaging } from "../../components/usePaging";
import { useMarkingAddress } from "../exhibit";

const FORMATS = {
  textgrid: "Praat TextGrid, with any phones",
  audacity: "Audacity labels",
  rttm: "RTTM",
};

interface Props {
  exhibitId: string;
  readOnly: boolean;
  onOpen: (version: number) => Promise<void>;
}

export function Versions({ exhibitId, readOnly, onOpen }: Props) {
  const { path, url, query: which } = useMarkingAddress(exhibitId);
  const [me, paging] = [useUser(), usePaging()];
  const [error, setError] = useState<unknown>(null);
  const query = api.useQuery("get", "/api/cases/{case_id}/exhibits/{exhibit_id}/markings", {
    params: { path, query: { ...paging.query, ...which } },
  });
  const check = api.useMutation(
    "post",
    "/api/cases/{case_id}/exhibits/{exhibit_id}/markings/{version}/check",
  );
  return (
    <Section
      title="Versions"
      description="Every save is kept. A new analysis uses the latest, and a colleague who shares the case can check it."
    >
      <ErrorAlert error={error} />
      <Loaded query={query}>
        {({ items, total }) =>
          total === 0 ? (
            <Text size="sm">Nothing has been saved yet.</Text>
          ) : (
            <PagedTable
              paging={paging}
              total={total}
              label="Versions of the marking"
              head={["Version", "Channel", "Marked", "Made by", "Checked by", "Actions"]}
            >
              {items.map(({ version, ...each }) => (
                <Table.Tr key={version}>
                  <Table.Td>{version}</Table.Td>
                  <Table.Td>{each.channel}</Table.Td>
                  <Table.Td>{formatDuration(each.marked_s)}</Table.Td>
                  <Table.Td>
                    <bdi>{each.made_by}</bdi>, {formatDateTime(each.made_at)}
                  </Table.Td>
                  <Table.Td>
                    {each.checked_at ? (
                      <>
                        <bdi>{each.checked_by}</bdi>, {formatDateTime(each.checked_at)}
                      </>
                    ) : readOnly || each.made_by_id === me.id ? (
                      "Not checked"
                    ) : (
                      <ConfirmButton
                        size="xs"
                        title={`Check version ${version}?`}
                        message="You state that you have listened to this version, and that what it marks is the speaker of interest alone."
                        onConfirm={() =>
                          check.mutate({ params: { path: { ...path, version }, query: which } })
                        }
                      >
                        I have checked it
                      </ConfirmButton>
                    )}
                  </Table.Td>
                  <Table.Td>
                    <Group gap="xs" wrap="nowrap">
                      <Button
                        size="xs"
                        variant="default"
                        aria-label={`Open version ${version}`}
                        onClick={() => void onOpen(version).then(() => setError(null), setError)}
                      >
                        Open
                      </Button>
                      <Menu>
                        <Menu.Target>
                          <Button
                            size="xs"
                            variant="default"
                            aria-label={`Export version ${version}`}
                          >
                            Export
                          </Button>
                        </Menu.Target>
                        <Menu.Dropdown>
                          {Object.entries(FORMATS).map(([format, label]) => (
                            <Menu.Item
                              key={format}
                              component="a"
                              download
                              href={`${url}/markings/${version}/file?format=${format}&marking_id=${which.marking_id}`}
                            >
                              {label}
                            </Menu.Item>
                          ))}
                        </Menu.Dropdown>
                      </Menu>
                    </Group>
                  </Table.Td>
                </Table.Tr>
              ))}
            </PagedTable>
          )
        }
      </Loaded>
    </Section>
  );
}
