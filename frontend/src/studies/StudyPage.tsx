import { Alert, Button, Group, Menu, Stack } from "@mantine/core";
import { IconChevronDown, IconDownload } from "@tabler/icons-react";
import { Link, useNavigate, useParams } from "react-router";
import { api, type Schemas } from "../api/client";
import { ConfirmButton } from "../components/ConfirmButton";
import { ErrorAlert } from "../components/ErrorAlert";
import { formatDateTime } from "../components/format";
import { JobProgress } from "../components/JobProgress";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { Section } from "../components/Section";
import { DocumentView } from "../figures/DocumentView";
import { useLogoUrl } from "../laboratory/useLogoUrl";
import { CRUMBS, useMayStart } from "./plan";

type Study = Schemas["StudyView"];

export default function StudyPage() {
  const path = { study_id: useParams().studyId ?? "" };
  return (
    <Loaded query={api.useQuery("get", "/api/studies/{study_id}", { params: { path } })}>
      {(study) => (
        <Stack>
          <PageHeader
            title={study.title}
            crumbs={CRUMBS}
            description={`${study.population}. Started by ${study.started_by.name}, ${formatDateTime(study.created_at)}.`}
          />
          <Actions study={study} />
          {study.withdrawn_speakers > 0 && (
            <Alert color="yellow" title="The population has changed">
              Speakers withdrawn since this study selected them: {study.withdrawn_speakers}.
            </Alert>
          )}
          {study.status === "finished" ? <Report id={study.id} /> : <Progress study={study} />}
        </Stack>
      )}
    </Loaded>
  );
}

function Progress({ study }: { study: Study }) {
  return (
    <Section
      title="Progress"
      description="The recordings are measured, and then each system is trained and scored. You can leave this page. A study that is stopped and tried again keeps the work it has done."
    >
      {study.job_id ? <JobProgress jobId={study.job_id} /> : <ErrorAlert error={study.failure} />}
    </Section>
  );
}

function Report({ id }: { id: string }) {
  const params = { path: { study_id: id } };
  const logoUrl = useLogoUrl();
  return (
    <Loaded query={api.useQuery("get", "/api/studies/{study_id}/report", { params })}>
      {(document) => (
        <DocumentView
          document={document}
          logoUrl={logoUrl}
          downloadUrl={(name, format) => `/api/studies/${id}/figures/${name}.${format}`}
        />
      )}
    </Loaded>
  );
}

function Actions({ study }: { study: Study }) {
  const navigate = useNavigate();
  const remove = api.useMutation("delete", "/api/studies/{study_id}", {
    onSuccess: () => navigate("/studies"),
  });
  const address = `/api/studies/${study.id}`;
  return (
    <Group gap="xs">
      {study.status === "finished" && (
        <>
          <Button
            component="a"
            href={`${address}/report.pdf`}
            leftSection={<IconDownload size={16} />}
          >
            Report as PDF
          </Button>
          <Menu>
            <Menu.Target>
              <Button variant="default" rightSection={<IconChevronDown size={16} />}>
                Data files
              </Button>
            </Menu.Target>
            <Menu.Dropdown>
              {study.downloads.map((name) => (
                <Menu.Item key={name} component="a" href={`${address}/files/${name}`}>
                  {name}
                </Menu.Item>
              ))}
            </Menu.Dropdown>
          </Menu>
        </>
      )}
      {useMayStart() && (
        <Button variant="default" component={Link} to={`/studies/new?from=${study.id}`}>
          Start a similar study
        </Button>
      )}
      {study.can_delete && (
        <ConfirmButton
          color="red"
          title="Delete this study?"
          message="Its report and data files are deleted for everyone. The population stays as it is."
          loading={remove.isPending}
          onConfirm={() => remove.mutate({ params: { path: { study_id: study.id } } })}
        >
          Delete
        </ConfirmButton>
      )}
    </Group>
  );
}
