import { Anchor, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";

import { useCase } from "../cases/useCase";
import type { Exhibit } from "./exhibit";

export function ExhibitTitle({ exhibit, children }: { exhibit?: Exhibit; children: ReactNode }) {
  return (
    <Title order={2} style={{ overflowWrap: "anywhere" }}>
      <Anchor component={Link} to={`/cases/${useCase().id}/exhibits`} inherit fw={400}>
        All exhibits
      </Anchor>{" "}
      /{" "}
      {exhibit && (
        <>
          <bdi>{exhibit.label}</bdi>:{" "}
        </>
      )}
      {children}
    </Title>
  );
}
