// The legend, the search results and the details of a node.

const LISTED = 40;
const EDGE_NAMES = {
  relation: "relation",
  observation: "observation of",
  supersede: "superseded by",
  consolidation: "merged into",
  cluster: "same topic",
  narrative: "same session or day",
  scope: "scope",
};

function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function row(icon, name, note, onClick) {
  const button = element("button", "row");
  button.append(icon, element("span", "name", name), element("span", "note", note));
  button.addEventListener("click", onClick);
  return button;
}

function nodeRow(node, note, onPick) {
  return row(element("span", `swatch ${node.colour}`), node.text, note, () => onPick(node));
}

function edgeSample(kind) {
  const icon = shape("svg", "");
  icon.append(shape("line", `edge ${kind}`, { x1: 0, y1: 5, x2: 22, y2: 5 }));
  return icon;
}

// One switch for each distinct value, the commonest first. `off` holds those switched off.
function fillLegend(section, values, { icon, name, off, onChange }) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  section.hidden = !counts.size;
  for (const [value, count] of [...counts].sort((a, b) => b[1] - a[1])) {
    const button = row(icon(value), name(value), count, () => {
      if (!off.delete(value)) off.add(value);
      button.ariaPressed = !off.has(value);
      onChange();
    });
    button.ariaPressed = true;
    button.dataset.value = value;
    section.append(button);
  }
}

function showResults(matches, onPick) {
  byId("results").hidden = !matches;
  if (!matches) return;
  byId("results").replaceChildren(
    element("h2", "", matches.length === 1 ? "1 match" : `${matches.length} matches`),
    ...matches.slice(0, LISTED).map((node) => nodeRow(node, "", onPick)),
  );
}

function showDetails(node, onPick) {
  const panel = byId("details");
  panel.hidden = !node;
  if (!node) return;
  const close = Object.assign(element("button", "close", "×"), { ariaLabel: "Close" });
  close.addEventListener("click", () => onPick(null));
  const facts = element("dl");
  for (const [name, value] of Object.entries(node.facts)) {
    if (value) facts.append(element("dt", "", name), element("dd", "", value));
  }
  const links = node.edges.slice(0, LISTED).map((edge) => linkRow(node, edge, onPick));
  panel.className = node.colour;
  panel.replaceChildren(
    close,
    element("h2", "", node.colour.replace("_", " ")),
    element("p", "text", node.text),
    facts,
    ...(links.length ? [element("h2", "", "Links"), ...links] : []),
  );
}

function linkRow(node, edge, onPick) {
  const outgoing = edge.from === node;
  const arrow = DIRECTED.includes(edge.kind) ? (outgoing ? "→ " : "← ") : "";
  return nodeRow(outgoing ? edge.to : edge.from, arrow + (edge.label || edge.kind), onPick);
}
