// Draws what is computed from what, from top to bottom.

const boxHeight = 26, rowHeight = 52, gap = 14, letterWidth = 7.3;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// stepsOf joins the datasets that one step makes from the same others.
function stepsOf(edges) {
  const made = [...Map.groupBy(edges, edge => `${edge.step}\n${edge.to}`).values()];
  return [...Map.groupBy(made, own => JSON.stringify([own[0].step, own.map(edge => edge.from)])).values()].map(same => (
    { step: same[0][0].step, reads: same[0].map(edge => edge.from), makes: same.map(own => own[0].to) }));
}

// nodesOf gives a step a node of its own, and a dataset a new one each time that a step changes it. The graph then has no cycle.
function nodesOf(edges) {
  const nodes = [], latest = new Map();
  const add = (name, kind, from) => {
    nodes.push({ name, kind, from, row: Math.max(-1, ...from.map(node => node.row)) + 1, width: name.length * letterWidth + 22 });
    return nodes.at(-1);
  };
  const current = name => latest.get(name) ?? latest.set(name, add(name, "input", [])).get(name);
  for (const { step, reads, makes } of stepsOf(edges)) {
    let from = reads.map(current);
    if (step && makes.some(name => name !== step)) from = [add(step, "step", from)];
    for (const name of makes) latest.set(name, add(name, "result", from));
  }
  return nodes;
}

export function graph(edges) {
  const nodes = nodesOf(edges), rows = [...Map.groupBy(nodes, node => node.row).values()];
  const widthOf = row => row.reduce((sum, node) => sum + node.width + gap, gap);
  const width = Math.max(...rows.map(widthOf)) + 20, height = (rows.length - 1) * rowHeight + boxHeight + 2;
  for (const row of rows) {
    let x = (width - widthOf(row)) / 2 + gap;
    for (const node of row) {
      [node.x, node.y] = [x + node.width / 2, node.row * rowHeight + 1];
      x += node.width + gap;
    }
  }
  const arrows = nodes.flatMap(to => to.from.map(from => {
    const y = from.y + boxHeight, bend = to.row - from.row > 1 ? (from.x < width / 2 ? -1 : 1) * width / 3 : 0; // round the rows between
    return shape("path", { d: `M${from.x} ${y}C${from.x + bend} ${y + 14} ${to.x + bend} ${to.y - 18} ${to.x} ${to.y}m-3.5 -6l3.5 6l3.5 -6` });
  }));
  const boxes = nodes.map(({ name, kind, x, y, width }) => shape("g", { class: kind },
    shape("rect", { x: x - width / 2, y, width, height: boxHeight, rx: kind === "step" ? 13 : 5 }), shape("text", { x, y: y + 17 }, name)));
  const picture = shape("svg", { width, viewBox: `0 0 ${width} ${height}`, role: "img" }, ...arrows, ...boxes);
  picture.style.minWidth = `${width * .7}px`; // any smaller could not be read
  return picture;
}
