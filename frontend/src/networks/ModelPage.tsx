import { Button, Code, Group, Stack, Text } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { api, type Schemas } from "../api/client";
import { useUpload } from "../api/upload";
import { ConfirmButton } from "../components/ConfirmButton";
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
        description="The neural system describes each voice with a model that was pretrained on thousands of speakers, and is usually the most accurate. The other systems need no model."
      />
      <Loaded query={state}>
        {(data) => (
          <Stack maw={900}>
            <Installed model={data.installed} />
            <Download state={data} />
            <FromFile />
          </Stack>
        )}
      </Loaded>
    </>
  );
}

function Installed({ model }: { model: Schemas["InstalledModel"] | null }) {
  const remove = api.useMutation("delete", "/api/model");
  if (!model) {
    return (
      <Section
        title="No model is installed"
        description="Practitioners cannot choose the neural system until you download a model or install one from a file."
      />
    );
  }
  return (
    <Section
      title="Installed model"
      description="New analyses use this one. Installing another replaces it, and earlier analyses keep the model that they used."
      actions={
        <ConfirmButton
          title="Remove this model?"
          message="New analyses will not be able to use the neural system. Earlier ones are not affected."
          loading={remove.isPending}
          onConfirm={() => remove.mutate({})}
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
  return (
    <Section
      title="Download from Hugging Face"
      description="This is the only time that voicecase uses the internet. Nothing about your cases is sent."
    >
      <Stack>
        <Facts
          items={[
            ["Repository", state.repository],
            ["File", state.file],
          ]}
        />
        {state.download_job_id ? (
          <JobProgress jobId={state.download_job_id} />
        ) : (
          <Group>
            <Button
              variant={state.installed ? "default" : "filled"}
              leftSection={<IconDownload size={16} />}
              loading={download.isPending}
              onClick={() => download.mutate({})}
            >
              Download and install
            </Button>
          </Group>
        )}
      </Stack>
    </Section>
  );
}

function FromFile() {
  const upload = useUpload<Schemas["ModelState"]>();
  return (
    <Section
      title="Install from a file"
      description="For a laboratory without internet: fetch the file on another computer, and bring it here."
    >
      <Stack>
        <FileDrop
          label="Drop an ONNX model here, or choose one"
          hint="A speaker embedding that takes 80 log mel bands at 16 kHz"
          disabled={upload.isPending}
          onFiles={([file]) => file && upload.mutate({ url: "/api/model/file", fields: { file } })}
        />
        <UploadProgress upload={upload} />
        {upload.isSuccess && (
          <Text size="sm" role="status">
            The model was checked and installed.
          </Text>
        )}
      </Stack>
    </Section>
  );
}
