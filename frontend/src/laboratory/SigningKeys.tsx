import { Code, Text } from "@mantine/core";

import { api, type Schemas } from "../api/client";
import { ConfirmButton } from "../components/ConfirmButton";
import { Facts } from "../components/Facts";
import { formatDateTime } from "../components/format";
import { Section } from "../components/Section";

export function SigningKeys({ keys }: { keys: Schemas["KeyOut"][] }) {
  const add = api.useMutation("post", "/api/laboratory/keys");
  return (
    <Section
      title="Signing key"
      description="It signs every case bundle. Publish its fingerprint, so that whoever receives a bundle can check where it came from. Case reports print it too."
      actions={
        keys.length > 0 && (
          <ConfirmButton
            title="Sign with a new key?"
            message="Do this if somebody else may have the key, as when a backup is lost. Reports that were already sent print the earlier fingerprint, so tell those who receive their bundles."
            loading={add.isPending}
            onConfirm={() => add.mutate({})}
          >
            Replace the key
          </ConfirmButton>
        )
      }
    >
      {keys.length === 0 && <Text size="sm">It is made with the first report or bundle.</Text>}
      <Facts
        items={keys.map(({ fingerprint, created_at }, place) => [
          `${place === 0 ? "In use since" : "Earlier, from"} ${formatDateTime(created_at)}`,
          <Code key={fingerprint}>{fingerprint}</Code>,
        ])}
      />
    </Section>
  );
}
