import { Alert, Badge, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { IconArrowRight } from "@tabler/icons-react";
import { Link, Navigate, NavLink, Route, Routes, useLocation, useParams } from "react-router";
import { api } from "../api/client";
import { useUser } from "../api/session";
import { formatDateTime } from "../components/format";
import { Loaded } from "../components/Loaded";
import { PageHeader } from "../components/PageHeader";
import classes from "./CasePage.module.css";
import type { CaseTab } from "./tabs";
import { CaseContext, type CaseView } from "./useCase";
import HistoryTab from "./HistoryTab";
import PropositionsTab from "./PropositionsTab";

const HISTORY: CaseTab = {
  path: "history",
  label: "History",
  order: 50,
  Component: HistoryTab,
};

// The tabs load with this page. React holds each further lazy level back by 300 ms.
const TABS: CaseTab[] = [
  {
    path: "propositions",
    label: "Propositions",
    order: 10,
    Component: PropositionsTab,
  },
  ...Object.values(
    import.meta.glob<CaseTab>("../*/caseTab.tsx", { eager: true, import: "default" }),
  ),
  HISTORY,
].sort((a, b) => a.order - b.order);

export default function CasePage() {
  const { caseId = "" } = useParams();
  const query = api.useQuery(
    "get",
    "/api/cases/{case_id}",
    { params: { path: { case_id: caseId } } },
    {
      refetchInterval: ({ state }) =>
        state.data?.can_edit && state.data.next_step.waiting ? 5000 : false,
    },
  );
  return <Loaded query={query}>{(current) => <OpenCase current={current} />}</Loaded>;
}

function OpenCase({ current }: { current: CaseView }) {
  const home = `/cases/${current.id}`;
  const tabs = current.purged_at ? [HISTORY] : TABS;
  const list = useUser().roles.includes("practitioner")
    ? { label: "Cases", to: "/cases" }
    : { label: "Reviews", to: "/reviews" };
  return (
    <CaseContext.Provider value={current}>
      <Stack>
        <PageHeader
          title={`${current.reference}: ${current.purged_at ? `no. ${current.id.slice(0, 8)}` : current.title}`}
          crumbs={[list]}
          actions={
            !current.can_edit && (
              <Badge color="gray" variant="light" size="lg">
                Read-only
              </Badge>
            )
          }
        />
        <NextStep current={current} />
        <PasswordResets resets={current.password_resets} />
        <nav aria-label="Parts of the case" className={classes.tabs}>
          {tabs.map((tab) => (
            <NavLink key={tab.path} to={`${home}/${tab.path}`} className={classes.tab}>
              {tab.label}
            </NavLink>
          ))}
        </nav>
        <Routes>
          {tabs.map(({ path, Component }) => (
            <Route key={path} path={`${path}/*`} element={<Component />} />
          ))}
          <Route index element={<Navigate to={`${home}/${current.next_step.path}`} replace />} />
          <Route path="*" element={<Navigate to={`${home}/${tabs[0]?.path ?? ""}`} replace />} />
        </Routes>
      </Stack>
    </CaseContext.Provider>
  );
}

function PasswordResets({ resets }: { resets: CaseView["password_resets"] }) {
  if (resets.length === 0) return null;
  return (
    <Alert color="yellow" role="note" py="xs">
      {resets.map(({ of, by, at }) => (
        <Text key={at} size="sm">
          The password of <bdi>{of}</bdi> was reset by <bdi>{by}</bdi> on {formatDateTime(at)}.
        </Text>
      ))}
      <Text size="sm">
        Whoever resets a password can open this case in that person’s name. History shows what was
        done afterwards.
      </Text>
    </Alert>
  );
}

function NextStep({ current }: { current: CaseView }) {
  const { title, text, path, waiting } = current.next_step;
  const target = `/cases/${current.id}/${path}`;
  const there = useLocation().pathname === target.split("?")[0];
  return (
    <Paper
      component="section"
      aria-label="Next step"
      className={classes.step}
      data-waiting={waiting}
    >
      <Group justify="space-between" gap="xs">
        <Text size="sm" aria-live="polite" flex="1 1 20rem">
          <strong>{waiting ? title : `Next step: ${title}`}.</strong> {text}
        </Text>
        {!there && (
          <Button
            component={Link}
            to={target}
            size="xs"
            variant={waiting ? "default" : "filled"}
            rightSection={<IconArrowRight size={14} />}
          >
            Go there
          </Button>
        )}
      </Group>
    </Paper>
  );
}
