import { Button, Stack } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";

import { api } from "../api/client";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { ConditionList } from "./ConditionList";
import { SoundList } from "./SoundList";
import { useEditor } from "./useEditor";

export default function ConditionsPage() {
  const conditions = api.useQuery("get", "/api/conditions");
  const { editor, open } = useEditor({});
  return (
    <>
      <PageHeader
        title="Conditions"
        description="A condition makes a population’s clean recordings sound like an exhibit, so that a system is trained and tested on what it will meet. Any case or study can use these."
        actions={
          <Button leftSection={<IconPlus size={16} />} onClick={() => open(null)}>
            New condition
          </Button>
        }
      />
      <Stack>
        <Loaded query={conditions}>
          {(rows) => <ConditionList conditions={rows} onOpen={open} />}
        </Loaded>
        <SoundList canAdd />
      </Stack>
      {editor}
    </>
  );
}
