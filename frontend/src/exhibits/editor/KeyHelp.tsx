import { Button, Kbd, Modal, Table, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";

import { keyLabel } from "../keys";
import type { Commands } from "./commands";

export function KeyHelp({ commands, readOnly }: { commands: Commands; readOnly: boolean }) {
  const [opened, { open, close }] = useDisclosure();
  const listed = Object.values(commands).filter((command) => !(readOnly && command.edits));
  return (
    <>
      <Button size="xs" variant="default" onClick={open}>
        Keys
      </Button>
      <Modal opened={opened} onClose={close} title="Mouse and keys" size="lg">
        <Text size="sm" mb="sm">
          Drag to select, and Shift-click to extend. Click a region in the bar under the spectrogram
          to select it{readOnly ? "" : ", and drag its edge to move that"}. Ctrl with the wheel
          zooms, and Shift with the wheel scrolls. On a Mac, ⌘ serves for Ctrl.
        </Text>
        <Table verticalSpacing={3} aria-label="Keys">
          <Table.Tbody>
            {listed.map(({ label, keys }) => (
              <Table.Tr key={label}>
                <Table.Th scope="row">
                  <Kbd c="black">{keyLabel(keys[0]!)}</Kbd>
                </Table.Th>
                <Table.Td>{label}</Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Modal>
    </>
  );
}
