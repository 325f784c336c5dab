import { Button, Group, Image, Stack } from "@mantine/core";

import { api } from "../api/client";
import { useUser } from "../api/session";
import { useUpload } from "../api/upload";
import { EmptyState } from "../components/EmptyState";
import { FileDrop } from "../components/FileDrop";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { Section } from "../components/Section";
import { UploadProgress } from "../components/UploadProgress";
import { DetailsForm } from "./DetailsForm";
import { SigningKeys } from "./SigningKeys";
import { Templates } from "./Templates";
import { useLogoUrl } from "./useLogoUrl";

function Logo() {
  const url = useLogoUrl();
  const upload = useUpload();
  const remove = api.useMutation("delete", "/api/laboratory/logo");
  return (
    <Section title="Logo" description="It stands beside the name, on every page of a report.">
      <Stack>
        {url && (
          <Group>
            <Image src={url} alt="The laboratory's logo" h={64} w="auto" maw={240} fit="contain" />
            <Button variant="default" loading={remove.isPending} onClick={() => remove.mutate({})}>
              Remove the logo
            </Button>
          </Group>
        )}
        <FileDrop
          label={url ? "Replace the logo" : "Add a logo"}
          hint="A PNG or JPEG picture"
          disabled={upload.isPending}
          onFiles={([file]) =>
            file && upload.mutate({ url: "/api/laboratory/logo", fields: { file } })
          }
        />
        <UploadProgress upload={upload} />
      </Stack>
    </Section>
  );
}

export default function LaboratoryPage() {
  const laboratory = api.useQuery("get", "/api/laboratory");
  const isAdmin = useUser().roles.includes("admin");
  return (
    <Stack maw={800}>
      <PageHeader
        title="Laboratory"
        description="How your laboratory appears in its reports. A report that is in review or issued keeps what it was sent with."
      />
      {isAdmin ? (
        <>
          <Loaded query={laboratory}>{(data) => <DetailsForm laboratory={data} />}</Loaded>
          <Logo />
          <Templates />
          {laboratory.data && <SigningKeys keys={laboratory.data.keys} />}
        </>
      ) : (
        <EmptyState title="Only a lab admin may change this">
          Ask one to enter the name, the address, the logo, a template or the verbal scale.
        </EmptyState>
      )}
    </Stack>
  );
}
