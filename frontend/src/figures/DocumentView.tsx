import { Badge, Group, Paper, SimpleGrid, Stack, Table, Text, Title } from "@mantine/core";

import type { Schemas } from "../api/client";
import classes from "./DocumentView.module.css";
import { type DownloadUrl, FigureView } from "./FigureView";

type Block = Schemas["Section"]["blocks"][number];

function FactList({ rows }: { rows: Schemas["Fact"][] }) {
  return (
    <dl className={classes.facts}>
      {rows.map((fact, place) => (
        <div key={place}>
          <dt>{fact.label}</dt>
          <dd className={fact.code ? classes.code : undefined}>
            <bdi>{fact.value}</bdi>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function DataTable({ table, label }: { table: Schemas["Table"]; label: string }) {
  const total = table.columns.reduce((sum, column) => sum + column.share, 0);
  const wordy = table.columns.length <= 4 && table.columns.some((column) => column.share > 2);
  const align = (place: number) => (table.columns[place]?.numeric ? "right" : "left");
  return (
    <div className={classes.scroller} tabIndex={0} role="group" aria-label={`Table: ${label}`}>
      <Table layout={wordy ? "fixed" : "auto"} className={wordy ? classes.wordy : classes.figures}>
        <Table.Thead>
          <Table.Tr>
            {table.columns.map((column, place) => (
              <Table.Th key={place} ta={align(place)} w={`${(100 * column.share) / total}%`}>
                {column.label}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {table.rows.map((row, number) => (
            <Table.Tr key={number}>
              {row.map((cell, place) => (
                <Table.Td
                  key={place}
                  ta={align(place)}
                  valign="top"
                  className={table.columns[place]?.code ? classes.code : undefined}
                  data-label={table.columns[place]?.label}
                >
                  <bdi>{cell}</bdi>
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

interface Addresses {
  downloadUrl?: DownloadUrl;
  pictureUrl?: (sha256: string) => string;
}

function BlockView(props: Addresses & { block: Block; section: string }) {
  const { block, section, downloadUrl, pictureUrl } = props;
  switch (block.kind) {
    case "paragraph":
      return block.tone === "subheading" ? (
        <Title order={4} size="h3" mt="xs" className={classes.heading}>
          {block.text}
        </Title>
      ) : (
        <Text dir="auto" className={classes[block.tone]}>
          {block.text}
        </Text>
      );
    case "finding":
      return (
        <div className={classes.finding}>
          <Text size="sm">{block.label}</Text>
          <Text fz={26} fw={700} lh={1.3} my={4} className={classes.heading}>
            {block.value}
          </Text>
          <Text>{block.text}</Text>
        </div>
      );
    case "bullets": {
      const List = block.numbered ? "ol" : "ul";
      return (
        <List className={classes.bullets}>
          {block.items.map((item, place) => (
            <li key={place}>
              <bdi>{item}</bdi>
            </li>
          ))}
        </List>
      );
    }
    case "picture":
      return (
        <figure className={classes.picture}>
          <img src={pictureUrl?.(block.sha256)} alt={block.caption} />
          <figcaption className={classes.note} dir="auto">
            {block.caption}
          </figcaption>
        </figure>
      );
    case "signatures":
      return (
        <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="xl">
          {block.people.map(({ role, name, detail }) => (
            <div key={role} className={classes.signatory}>
              <Text className={classes.note}>{role}</Text>
              <Text fw={700} dir="auto">
                {name}
              </Text>
              <Text size="sm" dir="auto">
                {detail}
              </Text>
            </div>
          ))}
        </SimpleGrid>
      );
    case "facts":
      return <FactList rows={block.rows} />;
    case "table":
      return <DataTable table={block} label={section} />;
    case "plots":
      return (
        <SimpleGrid cols={{ base: 1, md: block.figures.length }} spacing="xl" my="sm">
          {block.figures.map((figure) => (
            <FigureView key={figure.name} figure={figure} downloadUrl={downloadUrl} />
          ))}
        </SimpleGrid>
      );
  }
}

/** Appendices come last, and have letters. */
function ordinal(sections: Schemas["Section"][], place: number): string {
  const past = place - sections.filter((each) => !each.appendix).length;
  return past < 0 ? `${place + 1}` : `Appendix ${String.fromCharCode(65 + past)}`;
}

interface Props extends Addresses {
  document: Schemas["Document"];
  logoUrl?: string;
}

/** A report on screen, word for word as its PDF has it. */
export function DocumentView({ document, logoUrl, ...addresses }: Props) {
  const { laboratory, address, draft, synthetic } = document.imprint;
  return (
    <Paper component="article" withBorder p={{ base: "md", sm: 40 }} className={classes.sheet}>
      <Group justify="space-between" className={classes.letterhead}>
        <Group gap="sm" wrap="nowrap">
          {logoUrl && <img src={logoUrl} alt="Laboratory logo" className={classes.logo} />}
          <div>
            <Text fw={700} className={classes.heading} dir="auto">
              {laboratory}
            </Text>
            <Text className={classes.note} dir="auto">
              {address}
            </Text>
          </div>
        </Group>
        <Group gap="xs">
          {draft && <Badge color="#9c2a00">Draft: not approved</Badge>}
          {synthetic && <Badge color="#9c2a00">Synthetic voices</Badge>}
        </Group>
      </Group>
      <Title order={2} fz={30} mt="lg" className={classes.heading}>
        {document.title}
      </Title>
      <Text size="lg" mb="md">
        <bdi>{document.subtitle}</bdi>
      </Text>
      <FactList rows={document.facts} />
      {document.sections.map((section, place) => (
        <Stack component="section" key={place} gap="sm" mt="xl">
          <Title order={3} size="h2" className={classes.heading}>
            {ordinal(document.sections, place)}. {section.title}
          </Title>
          {section.blocks.map((block, at) => (
            <BlockView key={at} block={block} section={section.title} {...addresses} />
          ))}
        </Stack>
      ))}
      {document.end_mark && (
        <Text ta="center" mt="xl" className={classes.note}>
          {document.end_mark}
        </Text>
      )}
    </Paper>
  );
}
