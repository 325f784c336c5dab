import { Paper, Table, VisuallyHidden } from "@mantine/core";
import type { ReactNode } from "react";

interface Props {
  label: string;
  /** An empty heading is for a column of buttons. */
  head: ReactNode[];
  minWidth?: number;
  /** On a phone, show each row as a block. For cells that make sense without their heading. */
  stack?: boolean;
  children: ReactNode;
}

/** Scrolls sideways, by keyboard too, where the screen is too narrow for it. */
export function DataTable({ label, head, minWidth = 110 * head.length, stack, children }: Props) {
  return (
    <Paper
      withBorder
      role="group"
      aria-label={label}
      tabIndex={0}
      pos="relative"
      style={{ overflowX: "auto" }}
    >
      <Table mod={{ stack }} miw={minWidth} horizontalSpacing="md">
        <Table.Thead bg="gray.0">
          <Table.Tr>
            {head.map((heading, index) => (
              <Table.Th key={index} scope="col" fw={600}>
                {heading || <VisuallyHidden>Actions</VisuallyHidden>}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>{children}</Table.Tbody>
      </Table>
    </Paper>
  );
}
