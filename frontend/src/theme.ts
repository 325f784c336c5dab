import { createTheme, type CSSVariablesResolver } from "@mantine/core";

export const theme = createTheme({
  primaryColor: "blue",
  primaryShade: 7,
  colors: {
    // prettier-ignore
    blue: ["#eef4fa", "#dde8f3", "#b9d0e6", "#91b5d8", "#6a9ac8", "#4580b8", "#2b669f", "#1f4e79", "#193f62", "#12304b"],
  },
  black: "#1b2430",
  defaultRadius: "sm",
  fontFamily: "system-ui, -apple-system, 'Segoe UI', Roboto, 'Noto Sans', sans-serif",
  respectReducedMotion: true,
  cursorType: "pointer",
  headings: {
    fontWeight: "600",
    sizes: {
      h1: { fontSize: "1.6rem" },
      h2: { fontSize: "1.15rem" },
      h3: { fontSize: "1rem" },
      h4: { fontSize: "0.9rem" },
    },
  },
  components: {
    Alert: { defaultProps: { closeButtonLabel: "Dismiss" } },
    Anchor: { defaultProps: { underline: "always" } },
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fz: "xs", fw: 600 } },
    Drawer: { defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
    Modal: { defaultProps: { centered: true, closeButtonProps: { "aria-label": "Close" } } },
    ModalHeader: { defaultProps: { role: "presentation" } },
    PasswordInput: { defaultProps: { visibilityToggleFocusable: true } },
    Table: { defaultProps: { verticalSpacing: "xs" } },
  },
});

/** Mantine's own shades of these are too pale for text. Each of these is over 5:1 on white. */
const READABLE = {
  gray: "#4d5866",
  red: "#b02020",
  green: "#1d6b31",
  teal: "#076650",
  cyan: "#0a6273",
  yellow: "#7d5400",
  orange: "#9c4206",
  violet: "#5a37bd",
  grape: "#7d2a92",
  indigo: "#3449b8",
};

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  dark: {},
  light: {
    "--mantine-color-dimmed": "#566170",
    "--mantine-color-placeholder": "#6b7480",
    "--mantine-color-error": READABLE.red,
    ...Object.fromEntries(
      Object.entries(READABLE).flatMap(([name, shade]) => [
        ...["text", "filled", "outline", "light-color"].map((use) => [
          `--mantine-color-${name}-${use}`,
          shade,
        ]),
        [`--mantine-color-${name}-filled-hover`, `color-mix(in srgb, ${shade} 85%, black)`],
      ]),
    ),
  },
});
