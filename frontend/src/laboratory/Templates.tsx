import { Button, Table, Text } from "@mantine/core";
import { useState } from "react";

import { api, type Schemas } from "../api/client";
import { DataTable } from "../components/DataTable";
import { formatDateTime } from "../components/format";
import { Loaded } from "../components/Loaded";
import { Section } from "../components/Section";
import { TemplateForm } from "./TemplateForm";

export function Templates() {
  const listing = api.useQuery("get", "/api/laboratory/templates");
  const [open, setOpen] = useState<Schemas["TemplateOut"] | "new">();
  return (
    <Section
      title="Report templates"
      description="Standing text, such as the duty to the court and a statement of truth. Each jurisdiction has its own, so the words must be yours."
      actions={
        !open && (
          <Button variant="default" onClick={() => setOpen("new")}>
            New template
          </Button>
        )
      }
    >
      <Loaded query={listing}>
        {(data) =>
          open ? (
            <TemplateForm
              {...data}
              template={open === "new" ? undefined : open}
              onDone={() => setOpen(undefined)}
            />
          ) : data.templates.length === 0 ? (
            <Text size="sm">There are none yet.</Text>
          ) : (
            <DataTable stack label="Report templates" head={["Name", "Version", "Saved", ""]}>
              {data.templates.map((each) => (
                <Table.Tr key={each.id}>
                  <Table.Td>
                    <bdi>{each.name}</bdi>
                    {each.retired && " (retired)"}
                  </Table.Td>
                  <Table.Td>{each.version}</Table.Td>
                  <Table.Td>
                    {formatDateTime(each.saved_at)}, by {each.saved_by}
                  </Table.Td>
                  <Table.Td ta="right">
                    <Button
                      variant="default"
                      size="xs"
                      aria-label={`Edit ${each.name}`}
                      onClick={() => setOpen(each)}
                    >
                      Edit
                    </Button>
                  </Table.Td>
                </Table.Tr>
              ))}
            </DataTable>
          )
        }
      </Loaded>
    </Section>
  );
}
