import { formatCount } from "../components/format";

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function attributeLabel(name: string): string {
  return name.replaceAll("_", " ");
}

export function listAttributes(attributes: Record<string, string>): string {
  return Object.entries(attributes)
    .map(([name, value]) => `${attributeLabel(name)}: ${value}`)
    .join(" · ");
}
