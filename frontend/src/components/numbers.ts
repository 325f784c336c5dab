const GROUPED = /^-?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*$/;

/**
 * A typed number, with a decimal point or comma, or else what is wrong with it.
 * With `thousands`, the value is one that nobody gives to three decimals.
 */
export function readNumber(typed: string, thousands = false): number | string {
  const text = typed.replace(/\s/g, "").replace("−", "-");
  const [grouped, mark, further] = GROUPED.exec(text) ?? [];
  if (grouped) {
    const whole = Number(text.replace(/[.,]/g, ""));
    if (thousands || further || text.endsWith(",000")) return whole;
    if (mark === ",") return `That could be ${whole} or ${whole / 1000}. Type one of those.`;
  }
  const value = Number(text.replace(",", ".") || NaN);
  return Number.isFinite(value) ? value : "Enter a number.";
}
