import { Autocomplete, Button, Group, Select, Stack, Text } from "@mantine/core";
import { type SyntheticEvent, useState } from "react";

import { api } from "../../api/client";
import { ErrorAlert } from "../../components/ErrorAlert";
import { about } from "../usePopulation";
import type { Draft } from "./transfer";

export function ServerFolderPicker(props: {
  populationId: string;
  onListed: (draft: Draft) => void;
}) {
  const roots = api.useQuery("get", "/api/import-options").data?.roots;
  const [chosenRoot, setRoot] = useState<string | null>(null);
  const [folder, setFolder] = useState("");
  const root = chosenRoot ?? roots?.[0] ?? "";
  const parent = folder.slice(0, folder.lastIndexOf("/") + 1);
  const children = api.useQuery(
    "get",
    "/api/import-folders",
    { params: { query: { root, folder: parent } } },
    { enabled: root !== "" },
  );
  const start = api.useMutation("post", "/api/populations/{population_id}/import/server", {
    meta: { inline: true },
    onSuccess: props.onListed,
  });
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    start.mutate({ params: about(props.populationId), body: { root, folder } });
  };
  if (!roots) return null;
  if (roots.length === 0) {
    return (
      <Text size="xs" c="dimmed">
        Recordings that are on the server already need no upload, once whoever runs it has named
        their folder in VOICECASE_IMPORT_ROOTS.
      </Text>
    );
  }
  return (
    <form onSubmit={submit}>
      <Stack gap="xs">
        <Group align="flex-end" gap="xs">
          <Select
            label="Or a folder on the server, under"
            flex="1 1 220px"
            data={roots}
            allowDeselect={false}
            value={root}
            onChange={setRoot}
          />
          <Autocomplete
            label="Subfolder"
            placeholder="Leave empty for all of it"
            flex="1 1 220px"
            maxLength={500}
            limit={50}
            data={children.data?.map((name) => `${parent}${name}/`) ?? []}
            value={folder}
            onChange={setFolder}
          />
          <Button type="submit" variant="default" loading={start.isPending}>
            Use this folder
          </Button>
        </Group>
        <ErrorAlert error={start.error} />
      </Stack>
    </form>
  );
}
