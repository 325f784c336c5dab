import { Button, Group, Stack } from "@mantine/core";
import { Link, useNavigate, useParams } from "react-router";
import { api, type Schemas } from "../api/client";
import { Cautions } from "../components/Cautions";
import { ConfirmButton } from "../components/ConfirmButton";
import { DownloadButton } from "../components/DownloadButton";
import { ErrorAlert } from "../components/ErrorAlert";
import { Facts } from "../components/Facts";
import { formatDateTime } from "../components/format";
import { JobProgress } from "../components/JobProgress";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import { Section } from "../components/Section";
import { DocumentView } from "../figures/DocumentView";
import { useLogoUrl } from "../laboratory/useLogoUrl";
import { useChosenValidation, ValidationTable } from "../validations/ValidationTable";
import { Approval, Retirement } from "./Decisions";
import { CRUMBS, type Method, Status, useMayBuild } from "./method";

export default function MethodPage() {
  const path = { method_id: useParams().methodId ?? "" };
  return (
    <Loaded query={api.useQuery("get", "/api/methods/{method_id}", { params: { path } })}>
      {(method) => (
        <Stack>
          <PageHeader
            title={`${method.name}, version ${method.version}`}
            crumbs={CRUMBS}
            actions={<Actions method={method} />}
          />
          <Standing method={method} />
          {method.validations.length > 0 ? (
            <Validated method={method} />
          ) : (
            <Section title="Validation" description="You can leave this page, and come back later.">
              {method.job_id ? (
                <JobProgress jobId={method.job_id} />
              ) : (
                <ErrorAlert error={method.failure} />
              )}
            </Section>
          )}
        </Stack>
      )}
    </Loaded>
  );
}

function signed(label: string, deed: Schemas["Signed"] | null): [string, string][] {
  return deed ? [[label, `By ${deed.by}, ${formatDateTime(deed.at)}. ${deed.note}`]] : [];
}

function Standing({ method }: { method: Method }) {
  const withdrawn = `Speakers that it used and who have since been withdrawn: ${method.withdrawn_speakers}. No new case can use it. Build its next version without them.`;
  return (
    <Section title="Scope" actions={<Status status={method.status} />}>
      <Stack>
        <Cautions items={method.withdrawn_speakers ? [withdrawn] : []} />
        <Facts
          items={[
            ["For", method.scope],
            ["Population", method.population],
            ...signed("Built", { by: method.built_by.name, at: method.created_at, note: "" }),
            ...signed("Approved", method.approval),
            ...signed("Retired", method.retirement),
          ]}
        />
      </Stack>
    </Section>
  );
}

function Validated({ method }: { method: Method }) {
  const validation = useChosenValidation();
  const urlOf = (part: string) =>
    `/api/methods/${method.id}/${part}${validation ? `?validation=${validation}` : ""}`;
  const logoUrl = useLogoUrl();
  const report = api.useQuery("get", "/api/methods/{method_id}/report", {
    params: { path: { method_id: method.id }, query: { validation } },
  });
  return (
    <>
      <Section title="Validations" description="Open one to read its own report below.">
        <ValidationTable rows={method.validations} />
      </Section>
      {method.status === "awaiting_approval" && <Approval method={method} />}
      <Group gap="xs">
        <DownloadButton href={urlOf("report.pdf")}>Report as PDF</DownloadButton>
        <DownloadButton href={urlOf("trials.csv")}>Trials as CSV</DownloadButton>
        {validation && (
          <Button component={Link} to="." variant="subtle">
            Show the method’s own report
          </Button>
        )}
      </Group>
      <Loaded query={report}>
        {(document) => (
          <DocumentView
            document={document}
            logoUrl={logoUrl}
            downloadUrl={(name, format) => urlOf(`figures/${name}.${format}`)}
          />
        )}
      </Loaded>
      {method.can_retire && <Retirement method={method} />}
    </>
  );
}

function Actions({ method }: { method: Method }) {
  const navigate = useNavigate();
  const remove = api.useMutation("delete", "/api/methods/{method_id}", {
    onSuccess: () => navigate("/methods"),
  });
  return (
    <>
      {useMayBuild() && (
        <Button variant="default" component={Link} to={`/methods/new?from=${method.id}`}>
          Build its next version
        </Button>
      )}
      {method.can_delete && (
        <ConfirmButton
          color="red"
          title="Delete this method?"
          message="It was never approved, so no case rests on it. Its validations are deleted for everyone."
          loading={remove.isPending}
          onConfirm={() => remove.mutate({ params: { path: { method_id: method.id } } })}
        >
          Delete
        </ConfirmButton>
      )}
    </>
  );
}
