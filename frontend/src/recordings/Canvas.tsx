import { type CSSProperties, useLayoutEffect, useRef } from "react";

interface Props {
  width: number;
  height: number;
  /** Called after every render, on a cleared canvas that is measured in CSS pixels. */
  draw: (pen: CanvasRenderingContext2D) => void;
  style?: CSSProperties;
}

export function Canvas({ width, height, draw, style }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const scale = window.devicePixelRatio;
  useLayoutEffect(() => {
    const pen = canvas.current!.getContext("2d")!;
    pen.reset();
    pen.scale(scale, scale);
    pen.font = "11px system-ui, sans-serif";
    if (width) draw(pen);
  });
  return (
    <canvas
      ref={canvas}
      aria-hidden
      width={Math.round(width * scale)}
      height={Math.round(height * scale)}
      style={{ display: "block", width, height, ...style }}
    />
  );
}
