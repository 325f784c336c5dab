import { Stack } from "@mantine/core";
import { useNavigate } from "react-router";
import { api } from "../api/client";
import { PageHeader } from "../components/PageHeader";
import { CaseForm, type Details } from "./CaseForm";

const BLANK: Details = {
  reference: "",
  title: "",
  relevant_population: "",
  questioned_speaker: "the speaker of interest",
  known_speaker: "the suspect",
  suspect_not_in_population: false,
};

export default function NewCasePage() {
  const navigate = useNavigate();
  const open = api.useMutation("post", "/api/cases", { meta: { inline: true } });
  return (
    <Stack maw={900}>
      <PageHeader title="Open a case" crumbs={[{ label: "Cases", to: "/cases" }]} />
      <CaseForm
        name="new case"
        initial={BLANK}
        action="Open the case"
        saving={open}
        onSave={(body) =>
          open.mutateAsync({ body }, { onSuccess: ({ id }) => void navigate(`/cases/${id}`) })
        }
        onCancel={() => void navigate("/cases")}
      />
    </Stack>
  );
}
