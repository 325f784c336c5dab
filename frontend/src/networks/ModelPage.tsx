import { Button, Code, Group, Stack } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useState } from "react";
import { api, errorMessage, type Schemas } from "../api/client";
import { useUpload } from "../api/upload";
import { ConfirmButton } from "../components/ConfirmButton";
import { ErrorAlert } from "../components/ErrorAlert";
import { Facts } from "../components/Facts";
import { FileDrop } from "../components/FileDrop";
import { formatBytes, formatDateTime } from "../components/format";
import { JobProgress } from "../components/JobProgress";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { Section } from "../components/Section";
import { UploadProgress } from "../components/UploadProgress";

export default function ModelPage() {
  const state = api.useQuery("get", "/api/model");
  return (
    <>
      <PageHeader
        title="Neural model"
        description="Two pretrained networks. The speaker embedding gives the neural system, which is usually the most accurate. Both together propose who speaks when in an exhibit. The other systems need neither."
      />
      <Loaded query={state}>
        {(data) => (
          <Stack maw={900}>
            <Installed role="embedding" model={data.installed} />
            <Installed role="segmentation" model={data.segmentation} />
            <Download state={data} />
            <FromFile />
          </Stack>
        )}
      </Loaded>
    </>
  );
}

const ROLES = {
  embedding: {
    title: "Speaker embedding",
    without: "Without it, nobody can choose the neural system, and no speakers are proposed.",
    kept: "Earlier analyses and proposals keep what they got from it.",
  },
  segmentation: {
    title: "Segmentation network",
    without: "Without it, no speakers are proposed, and exhibits are marked by hand.",
    kept: "Earlier proposals stay.",
  },
};

function Installed({
  role,
  model,
}: {
  role: keyof typeof ROLES;
  model: Schemas["InstalledModel"] | null;
}) {
  const remove = api.useMutation("delete", "/api/model");
  const { title, without, kept } = ROLES[role];
  if (!model) return <Section title={`${title}: not installed`} description={without} />;
  return (
    <Section
      title={`${title}: installed`}
      description={`Installing another replaces it. ${kept}`}
      actions={
        <ConfirmButton
          title="Remove this network?"
          message={`${without} ${kept}`}
          loading={remove.isPending}
          onConfirm={() => remove.mutate({ params: { query: { role } } })}
        >
          Remove
        </ConfirmButton>
      }
    >
      <Facts
        items={[
          ["File", `${model.name} (${formatBytes(model.size_bytes)})`],
          ["Source", model.source],
          ["SHA-256", <Code key="hash">{model.sha256}</Code>],
          ["Installed", `By ${model.installed_by.name}, ${formatDateTime(model.created_at)}`],
        ]}
      />
    </Section>
  );
}

function Download({ state }: { state: Schemas["ModelState"] }) {
  const download = api.useMutation("post", "/api/model/download");
  const lacking = state.installed ? "segmentation" : "embedding";
  const role = !state.installed !== !state.segmentation ? lacking : undefined;
  return (
    <Section
      title="Download from Hugging Face"
      description="This is the only time that voicecase uses the internet. Nothing about your cases is sent."
    >
      <Stack>
        <Facts
          items={[
            [ROLES.embedding.title, `${state.file} from ${state.repository}`],
            [
              ROLES.segmentation.title,
              `${state.segmentation_file} from ${state.segmentation_repository}`,
            ],
          ]}
        />
        {state.download_job_id ? (
          <JobProgress jobId={state.download_job_id} />
        ) : (
          <Group>
            <Button
              variant={state.installed && state.segmentation ? "default" : "filled"}
              leftSection={<IconDownload size={16} />}
              loading={download.isPending}
              onClick={() => download.mutate({ params: { query: { role } } })}
            >
              Download and install {role ? `the ${ROLES[role].title.toLowerCase()}` : "both"}
            </Button>
          </Group>
        )}
      </Stack>
    </Section>
  );
}

function FromFile() {
  const upload = useUpload<Schemas["ModelState"]>();
  const [failures, setFailures] = useState<string[]>([]);
  const send = async (files: File[]) => {
    setFailures([]);
    for (const file of files) {
      await upload
        .mutateAsync({ url: "/api/model/file", fields: { file } })
        .catch((error: unknown) => {
          setFailures((earlier) => [
            ...earlier,
            `${file.name} was not installed. ${errorMessage(error)}`,
          ]);
        });
    }
  };
  return (
    <Section
      title="Install from files"
      description="For a laboratory without internet: fetch the files on another computer, and bring them here."
    >
      <Stack>
        <FileDrop
          label="Drop one or both ONNX files here, or choose them"
          hint="Each is tried, to find which network it is. Any speaker embedding that takes 80 log mel bands at 16 kHz will do."
          multiple
          disabled={upload.isPending}
          onFiles={(files) => void send(files)}
        />
        <UploadProgress upload={{ ...upload, error: null }} />
        {failures.map((failure, index) => (
          <ErrorAlert key={index} error={failure} />
        ))}
      </Stack>
    </Section>
  );
}
