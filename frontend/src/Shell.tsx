import { AppShell, Box, Burger, Button, Group, Menu, NavLink, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconChevronDown, IconLogout, IconUser } from "@tabler/icons-react";
import { Suspense } from "react";
import { Link, NavLink as RouterLink, Outlet, ScrollRestoration } from "react-router";

import { describeRoles, useLogOut, useSite, useUser } from "./api/session";
import { Brand, SyntheticNotice } from "./components/Brand";
import { Loading } from "./components/Loading";
import { navigationFor } from "./features";
import { FirstSteps } from "./laboratory/FirstSteps";

export function Shell() {
  const [opened, { toggle, close }] = useDisclosure();
  const user = useUser();
  const site = useSite();
  return (
    <AppShell
      header={{ height: site.synthetic ? 84 : 56 }}
      navbar={{ width: 210, breakpoint: "sm", collapsed: { mobile: !opened } }}
      padding={{ base: "sm", sm: "xl" }}
    >
      <AppShell.Header>
        <a className="skip-link" href="#content">
          Skip to content
        </a>
        <SyntheticNotice />
        <Group h={56} px="md" justify="space-between" wrap="nowrap">
          <Group gap="sm" wrap="nowrap">
            <Burger
              opened={opened}
              onClick={toggle}
              hiddenFrom="sm"
              size="sm"
              aria-label="Menu"
              aria-expanded={opened}
            />
            <Brand />
          </Group>
          <UserMenu />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar p="xs" aria-label="Main" mod={{ closed: !opened }}>
        <AppShell.Section grow style={{ overflowY: "auto" }} p={4}>
          {navigationFor(user).map(({ label, to, icon: Icon }) => (
            <NavLink
              key={to}
              component={RouterLink}
              to={to}
              label={label}
              leftSection={<Icon size={18} stroke={1.6} />}
              onClick={close}
              fw={500}
              bdrs="sm"
            />
          ))}
        </AppShell.Section>
        <Text size="xs" c="dimmed" p="xs">
          Version {site.version}
        </Text>
      </AppShell.Navbar>
      <AppShell.Main id="content" tabIndex={-1}>
        <Box maw={1200} mx="auto">
          <FirstSteps />
          <Suspense fallback={<Loading />}>
            <Outlet />
          </Suspense>
        </Box>
      </AppShell.Main>
      <ScrollRestoration getKey={(location) => location.pathname} />
    </AppShell>
  );
}

function UserMenu() {
  const user = useUser();
  const logOut = useLogOut();
  return (
    <Menu position="bottom-end" width={230} withinPortal={false}>
      <Menu.Target>
        <Button variant="subtle" color="gray" rightSection={<IconChevronDown size={16} />}>
          <Text span inherit truncate maw="30vw" lh={1.5}>
            {user.name}
          </Text>
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{describeRoles(user.roles)}</Menu.Label>
        <Menu.Item component={Link} to="/account" leftSection={<IconUser size={16} />}>
          Your account
        </Menu.Item>
        <Menu.Item onClick={logOut} leftSection={<IconLogout size={16} />}>
          Log out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
