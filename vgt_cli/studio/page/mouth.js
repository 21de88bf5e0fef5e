// A face whose mouth follows the take's built curve, and its Rhubarb shapes if it has any.

import { $, fill, svg } from "./dom.js";

// Half the width, and the least and most openness, of each shape.
const SHAPES = {
  A: [11, 0, 0], B: [13, 0.15, 0.3], C: [12, 0.4, 0.65], D: [12, 0.75, 1], E: [9, 0.35, 0.65],
  F: [5, 0.25, 0.45], G: [11, 0.08, 0.15], H: [11, 0.4, 0.7], X: [11, 0, 0],
};

const lips = svg("path", { id: "mouth" });
const eye = (cx) => svg("circle", { class: "eye", cx, cy: 25, r: 2.2 });
fill($("face"), svg("svg", { viewBox: "0 0 64 64", "aria-hidden": true }, svg("circle", { class: "head", cx: 32, cy: 32, r: 31 }), eye(23), eye(41), lips));

function pose(line, time, rate) {
  if (!line?.take_seconds) return [11, 0];
  const within = (time - line.start) % line.take_seconds;
  const [at, part] = [Math.floor(within * rate), (within * rate) % 1];
  const open = ((line.mouth[at] ?? 0) * (1 - part) + (line.mouth[at + 1] ?? 0) * part) / 255;
  const shape = line.shapes.findLast(([start]) => start <= within);
  const [half, least, most] = SHAPES[shape?.[1]] ?? [11 - 2 * open, 0, 1];
  return [half, least + open * (most - least)];
}

export function showMouth(line, time, rate) {
  const [half, open] = pose(line, time, rate);
  const [left, right, top, bottom] = [32 - half, 32 + half, 43 - 9 * open, 43 + 14 * open];
  lips.setAttribute("d", `M${left} 41C${left + 3} ${top} ${right - 3} ${top} ${right} 41C${right - 3} ${bottom} ${left + 3} ${bottom} ${left} 41z`);
}
