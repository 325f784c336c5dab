import { NativeSelect, SimpleGrid, Textarea, TextInput } from "@mantine/core";

import { api } from "../api/client";
import { useCase } from "../cases/useCase";
import type { ReportFields } from "./fields";

/** Who asked for the report, who signs it, and whose standing text it has. */
export function Commission({ form }: { form: ReportFields }) {
  const { owner, shared_with } = useCase();
  const { templates = [] } = api.useQuery("get", "/api/laboratory/templates").data ?? {};
  const offered = templates.filter((each) => !each.retired || each.id === form.values.template_id);
  return (
    <SimpleGrid cols={{ base: 1, sm: 2 }}>
      <Textarea
        label="Customer"
        description="Who instructed you, and their address."
        autosize
        minRows={2}
        maxLength={400}
        dir="auto"
        {...form.getInputProps("customer")}
      />
      <Textarea
        label="Request"
        description="What you were asked to do."
        autosize
        minRows={2}
        maxLength={2000}
        dir="auto"
        {...form.getInputProps("request")}
      />
      <TextInput type="date" label="Exhibits received on" {...form.getInputProps("received_on")} />
      <NativeSelect
        label="Author"
        data={[owner, ...shared_with].map(({ id, name }) => ({ value: id, label: name }))}
        {...form.getInputProps("author_id")}
      />
      <NativeSelect
        label="Template"
        description="Your laboratory's standing text. A lab admin keeps it under Laboratory."
        data={[
          { value: "", label: "None" },
          ...offered.map(({ id, name, retired }) => ({
            value: id,
            label: retired ? `${name} (retired)` : name,
          })),
        ]}
        {...form.getInputProps("template_id")}
      />
    </SimpleGrid>
  );
}
