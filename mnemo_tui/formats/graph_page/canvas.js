// Draws the graph, and handles zooming, panning and dragging. Text only ever goes in as textContent.

const DIRECTED = ["relation", "supersede", "consolidation"];
const LABEL_WIDTH = 30;

const byId = (id) => document.getElementById(id);

function shape(tag, className, attributes = {}) {
  const made = document.createElementNS(byId("canvas").namespaceURI, tag);
  return setAttributes(made, { class: className, ...attributes });
}

function setAttributes(target, attributes) {
  for (const name in attributes) target.setAttribute(name, attributes[name]);
  return target;
}

// The start of a text. Chinese and emoji count double, as they are twice as wide.
function makeLabel(text, className) {
  let shown = "", width = 0;
  for (const character of text.replace(/^\[[\d-]{10}\]/, "").trim().replace(/\s+/g, " ")) {
    if (width >= LABEL_WIDTH) {
      shown += "…";
      break;
    }
    shown += character;
    width += character > "\u2e80" ? 2 : 1;
  }
  const element = byId("labels").appendChild(shape("text", `label ${className}`));
  element.textContent = shown;
  return { element, halfWidth: 3.2 * width + 8 };
}

class Canvas {
  constructor(nodes, edges, onSelect) {
    Object.assign(this, { nodes, edges, onSelect, svg: byId("canvas"), scale: 1, x: 0, y: 0 });
    this.layout = new Layout(nodes, edges);
    nodes.forEach((node) => this.addNode(node));
    edges.forEach((edge) => this.addEdge(edge));
    this.svg.addEventListener("pointerdown", (event) => this.drag(event));
    this.svg.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    addEventListener("resize", () => this.draw());
    const deadline = performance.now() + 1000;
    while (this.layout.moving && performance.now() < deadline) this.layout.step();
    this.fit();
    this.animate();
  }

  addNode(node) {
    node.radius = { memory: 4 + 6 * node.weight, entity: 7, scope: 11 }[node.kind];
    const { radius } = node;
    const className = `node ${node.colour}${node.retired ? " retired" : ""}`;
    node.element = node.kind === "entity"
      ? shape("rect", className, { x: -radius, y: -radius, width: 2 * radius, height: 2 * radius, rx: 3 })
      : shape("circle", className, { r: radius });
    node.element.dataset.id = node.id;
    node.element.appendChild(shape("title", "")).textContent = node.text;
    node.label = makeLabel(node.text, node.kind);
    byId("nodes").append(node.element);
  }

  addEdge(edge) {
    const arrow = DIRECTED.includes(edge.kind) ? { "marker-end": "url(#arrow)" } : {};
    edge.element = byId("edges").appendChild(shape("line", `edge ${edge.kind}`, arrow));
    edge.caption = edge.kind === "relation" ? makeLabel(edge.label, "verb") : null;
  }

  // Nodes shrink when the view is far out, but never grow past their own size by much.
  get nodeScale() {
    return Math.min(1.4, Math.sqrt(this.scale));
  }

  draw() {
    const size = this.nodeScale;
    for (const node of this.nodes) {
      node.left = this.svg.clientWidth / 2 + (node.x - this.x) * this.scale;
      node.top = this.svg.clientHeight / 2 + (node.y - this.y) * this.scale;
    }
    for (const { element, left, top } of this.nodes) {
      element.setAttribute("transform", `translate(${left} ${top}) scale(${size})`);
    }
    for (const { from, to, element } of this.edges) {
      const dx = to.left - from.left, dy = to.top - from.top;
      const reach = 1 - (to.radius * size + 2) / (Math.hypot(dx, dy) || Infinity);
      setAttributes(element, { x1: from.left, y1: from.top, x2: from.left + dx * reach, y2: from.top + dy * reach });
    }
    this.placeLabels();
  }

  // The more important labels come first, and one that would cover another is left out.
  placeLabels() {
    const taken = [];
    const place = ({ element, halfWidth }, x, y, wanted, clearance) => {
      const covers = (box) => Math.abs(box.x - x) < box.halfWidth + halfWidth && Math.abs(box.y - y) < clearance;
      const shown = wanted && !taken.some(covers);
      element.classList.toggle("hidden", !shown);
      if (!shown) return;
      taken.push({ x, y, halfWidth });
      setAttributes(element, { x, y });
    };
    const rank = (node) => 4 * node.selected + { scope: 3, entity: 2, memory: node.weight }[node.kind];
    for (const node of [...this.nodes].sort((a, b) => rank(b) - rank(a))) {
      const y = node.top + node.radius * this.nodeScale + 13;
      const isMinor = node.kind === "memory" && !node.selected;
      const wanted = node.shown && !node.dim && !(isMinor && this.crossesNode(node, y));
      place(node.label, node.left, y, wanted, isMinor && !node.lit ? 30 : 15);
    }
    for (const { from, to, caption, shown, dim } of this.edges) {
      if (caption) place(caption, (from.left + to.left) / 2, (from.top + to.top) / 2, shown && !dim, 13);
    }
  }

  crossesNode({ left, label }, baseline) {
    const isOnLine = (other) => Math.abs(other.top - (baseline - 4)) < other.radius * this.nodeScale + 3;
    const isNear = (other) => Math.abs(other.left - left) < label.halfWidth - 4;
    return this.nodes.some((other) => other.shown && !other.dim && isOnLine(other) && isNear(other));
  }

  animate() {
    if (this.animating || !this.layout.moving) return;
    this.animating = requestAnimationFrame(() => {
      this.animating = null;
      this.layout.step();
      if (this.fitted) this.fit();
      else this.draw();
      this.animate();
    });
  }

  fit() {
    const shown = this.nodes.filter((node) => node.shown);
    if (shown.length) {
      const [xs, ys] = [shown.map((node) => node.x), shown.map((node) => node.y)];
      const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
      const across = (0.82 * this.svg.clientWidth) / (right - left || 1);
      const down = (0.88 * this.svg.clientHeight) / (bottom - top || 1);
      this.scale = Math.min(across, down, 2) || 1;
      [this.x, this.y] = [(left + right) / 2, (top + bottom) / 2];
    }
    this.fitted = true;
    this.draw();
  }

  centre(node) {
    Object.assign(this, { x: node.x, y: node.y, scale: Math.max(this.scale, 1.2), fitted: false });
    this.draw();
  }

  // The point `dx`, `dy` from the middle of the view stays where it is.
  zoom(factor, dx = 0, dy = 0) {
    const scale = Math.min(12, Math.max(0.05, this.scale * factor));
    this.x += dx / this.scale - dx / scale;
    this.y += dy / this.scale - dy / scale;
    Object.assign(this, { scale, fitted: false });
    this.draw();
  }

  wheel(event) {
    event.preventDefault();
    const box = this.svg.getBoundingClientRect();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    const [dx, dy] = [event.clientX - box.x - box.width / 2, event.clientY - box.y - box.height / 2];
    this.zoom(Math.exp(-pixels / 400), dx, dy);
  }

  // A press that hardly moves is a click. Otherwise it drags a node, or pans the view.
  drag(press) {
    const node = this.nodes.find((each) => each.element === press.target);
    const target = node ?? this;
    const start = { x: target.x, y: target.y };
    const listening = new AbortController();
    const listen = (name, handler) => addEventListener(name, handler, { signal: listening.signal });
    let moved = false;
    listen("pointermove", (event) => {
      const dx = event.clientX - press.clientX, dy = event.clientY - press.clientY;
      moved ||= Math.hypot(dx, dy) > 4;
      if (!moved) return;
      const direction = node ? 1 : -1;
      target.x = start.x + (direction * dx) / this.scale;
      target.y = start.y + (direction * dy) / this.scale;
      this.fitted = false;
      if (node) this.hold(node);
      this.draw();
    });
    listen("pointercancel", () => listening.abort());
    listen("pointerup", () => {
      listening.abort();
      if (!moved) this.onSelect(node);
    });
  }

  // A dragged node stays where it was put.
  hold(node) {
    node.held = true;
    this.layout.warm();
    this.animate();
  }
}
