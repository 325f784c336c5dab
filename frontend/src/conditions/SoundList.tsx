import { SimpleGrid, Stack, Table, Text } from "@mantine/core";

import { api } from "../api/client";
import { ConfirmButton } from "../components/ConfirmButton";
import { DataTable } from "../components/DataTable";
import { FileDrop } from "../components/FileDrop";
import { Loaded } from "../components/Loaded";
import { Section } from "../components/Section";
import { UploadProgress } from "../components/UploadProgress";
import { SoundPlayer } from "./SoundPlayer";
import { inCase, type SoundKind } from "./steps";
import { useSoundUpload } from "./useSoundUpload";

const DROPS = {
  noise: { label: "Add noise", hint: "Half a second to 10 minutes, with nobody speaking clearly." },
  response: { label: "Add a room response", hint: "An impulse response of up to 30 seconds." },
};

/** The files of the laboratory, or of one case. */
export function SoundList({ caseId, canAdd }: { caseId?: string; canAdd: boolean }) {
  const sounds = api.useQuery(
    "get",
    "/api/sounds",
    { params: inCase(caseId) },
    { select: (all) => all.filter((sound) => !caseId || sound.scope === "case") },
  );
  const remove = api.useMutation("delete", "/api/sounds/{sound_id}");
  return (
    <Section
      title="Noise and room responses"
      description={
        caseId
          ? "These stay within the case, and are erased with it."
          : "Everybody in the laboratory can hear these. Add audio from a case within that case."
      }
    >
      <Stack>
        <Loaded query={sounds}>
          {(rows) =>
            rows.length ? (
              <DataTable stack label="Files" head={["File", "Use", "Length", "Listen", ""]}>
                {rows.map((sound) => (
                  <Table.Tr key={sound.id}>
                    <Table.Td miw={160} style={{ overflowWrap: "anywhere" }}>
                      <bdi>{sound.name}</bdi>
                    </Table.Td>
                    <Table.Td>{sound.kind === "noise" ? "Noise" : "Room response"}</Table.Td>
                    <Table.Td>{sound.duration_s.toFixed(1)} s</Table.Td>
                    <Table.Td miw={260}>
                      <SoundPlayer sound={sound} caseId={caseId} />
                    </Table.Td>
                    <Table.Td>
                      {sound.can_edit && (
                        <ConfirmButton
                          size="xs"
                          color="red"
                          title="Delete this file?"
                          message="Analyses and studies that used it keep it."
                          onConfirm={() =>
                            remove.mutate({
                              params: { ...inCase(caseId), path: { sound_id: sound.id } },
                            })
                          }
                        >
                          Delete
                        </ConfirmButton>
                      )}
                    </Table.Td>
                  </Table.Tr>
                ))}
              </DataTable>
            ) : (
              <Text size="sm">There are none yet.</Text>
            )
          }
        </Loaded>
        {canAdd && (
          <SimpleGrid cols={{ base: 1, sm: 2 }}>
            <Drop kind="noise" caseId={caseId} />
            <Drop kind="response" caseId={caseId} />
          </SimpleGrid>
        )}
      </Stack>
    </Section>
  );
}

function Drop({ kind, caseId }: { kind: SoundKind; caseId?: string }) {
  const { upload, send } = useSoundUpload(kind, caseId);
  return (
    <Stack gap="xs">
      <FileDrop
        {...DROPS[kind]}
        disabled={upload.isPending}
        onFiles={([file]) => file && send(file)}
      />
      <UploadProgress upload={upload} />
    </Stack>
  );
}
