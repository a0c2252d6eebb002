// Joins the data, the canvas and the panels.

const picture = JSON.parse(byId("data").textContent);
const { nodes, edges } = picture;
const nodesById = new Map(nodes.map((node) => [node.id, node]));
const hiddenColours = new Set();
const hiddenEdgeKinds = new Set();
let selected = null;

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

for (const node of nodes) {
  Object.assign(node, { colour: node.category ?? node.kind, edges: [], shown: true, selected: false });
  node.searchable = fold(`${node.text} ${node.facts.tags ?? ""}`);
}
for (const edge of edges) {
  Object.assign(edge, { from: nodesById.get(edge.source), to: nodesById.get(edge.target), shown: true });
  edge.from.edges.push(edge);
  edge.to.edges.push(edge);
}
const canvas = new Canvas(nodes, edges, select);

function select(node) {
  selected = node;
  showDetails(node, visit);
  refresh();
}

function visit(node) {
  select(node);
  if (node) canvas.centre(node);
}

function search() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  const matches = (node) => node.shown && words.every((word) => node.searchable.includes(word));
  return words.length ? nodes.filter(matches) : null;
}

// Applies the filters, then lights up the selected node's neighbours or else the matches.
function refresh() {
  const scope = byId("scope").value;
  for (const node of nodes) node.shown = !hiddenColours.has(node.colour) && (!scope || node.scope === scope);
  for (const edge of edges) edge.shown = !hiddenEdgeKinds.has(edge.kind) && edge.from.shown && edge.to.shown;
  const matches = search();
  const litEdges = new Set(selected?.edges.filter((edge) => edge.shown));
  const focus = selected ? [selected, ...[...litEdges].flatMap(({ from, to }) => [from, to])] : matches;
  const litNodes = new Set(focus);
  for (const item of [...nodes, ...edges]) {
    item.lit = litNodes.has(item) || litEdges.has(item);
    item.dim = Boolean(focus) && !item.lit;
    item.selected = item === selected;
    item.element.classList.toggle("hidden", !item.shown);
    for (const state of ["lit", "dim", "selected"]) item.element.classList.toggle(state, item[state]);
  }
  for (const node of nodes) node.label.element.classList.toggle("lit", node.lit);
  showResults(matches, visit);
  canvas.draw();
}

function fillSidebar() {
  const count = nodes.filter((node) => node.kind === "memory").length;
  const all = `${picture.total.toLocaleString("en")} ${picture.total === 1 ? "memory" : "memories"}`;
  byId("summary").textContent = count < picture.total ? `The ${count} most important of ${all}` : all;
  byId("made").textContent = `As of ${new Date(picture.made_at).toLocaleString()}. Private memories are left out.`;
  byId("empty").hidden = nodes.length > 0;
  const scopes = [...new Set(nodes.map((node) => node.scope))].sort();
  byId("scope").append(new Option("All scopes", ""), ...scopes.map((scope) => new Option(scope, scope)));
  fillLegend(byId("categories"), nodes.filter((node) => node.kind !== "scope").map((node) => node.colour), {
    icon: (colour) => element("span", `swatch ${colour}`),
    name: (colour) => colour.replace("_", " "),
    off: hiddenColours,
    onChange: refresh,
  });
  fillLegend(byId("edge-kinds"), edges.map((edge) => edge.kind), {
    icon: edgeSample,
    name: (kind) => EDGE_NAMES[kind],
    off: hiddenEdgeKinds,
    onChange: refresh,
  });
}

function onKey(event) {
  const searching = document.activeElement === byId("search");
  if (event.key === "/" && !searching) {
    event.preventDefault();
    byId("search").focus();
  } else if (event.key === "Enter" && searching && !event.isComposing) {
    visit(search()?.[0]);
  } else if (event.key === "Escape") {
    if (!selected) byId("search").value = "";
    select(null);
  }
}

addEventListener("keydown", onKey);
byId("search").addEventListener("input", () => select(null));
byId("scope").addEventListener("change", () => {
  select(null);
  canvas.fit();
});
byId("zoom-in").addEventListener("click", () => canvas.zoom(1.4));
byId("zoom-out").addEventListener("click", () => canvas.zoom(1 / 1.4));
byId("fit").addEventListener("click", () => canvas.fit());
fillSidebar();
refresh();
