// A force layout: nodes repel, edges pull, and the motion cools until it stops.

// The resting length and the stiffness of each kind of edge.
const SPRINGS = {
  relation: [150, 0.3],
  observation: [55, 0.6],
  supersede: [45, 0.8],
  consolidation: [45, 0.8],
  cluster: [55, 0.3],
  narrative: [60, 0.12],
  scope: [110, 0.07],
};
const REPULSION = 130;
const GRAVITY = 0.035;
const FRICTION = 0.6;
const COOLING = 0.98;
const STILL = 0.004;

class Layout {
  constructor(nodes, edges) {
    Object.assign(this, { nodes, edges, heat: 1 });
    const scopes = [...new Set(nodes.map((node) => node.scope))];
    const spread = scopes.length > 1 ? 25 * Math.sqrt(nodes.length) : 0;
    // Each scope starts as a sunflower of its own, so one store always gives one picture.
    nodes.forEach((node, place) => {
      const home = (2 * Math.PI * scopes.indexOf(node.scope)) / scopes.length;
      const [angle, radius] = [place * 2.4, 9 * Math.sqrt(place + 1)];
      node.x = spread * Math.cos(home) + radius * Math.cos(angle);
      node.y = spread * Math.sin(home) + radius * Math.sin(angle);
      node.vx = node.vy = 0;
    });
  }

  get moving() {
    return this.heat > STILL;
  }

  warm() {
    this.heat = Math.max(this.heat, 0.12);
  }

  step() {
    this.repel();
    this.pull();
    for (const node of this.nodes) {
      node.vx = node.held ? 0 : (node.vx - node.x * GRAVITY * this.heat) * FRICTION;
      node.vy = node.held ? 0 : (node.vy - node.y * GRAVITY * 1.4 * this.heat) * FRICTION;
      node.x += node.vx;
      node.y += node.vy;
    }
    this.heat *= COOLING;
  }

  repel() {
    const { nodes } = this;
    for (let i = 0; i < nodes.length; i++) {
      for (let j = i + 1; j < nodes.length; j++) {
        const a = nodes[i], b = nodes[j];
        const dx = b.x - a.x, dy = b.y - a.y;
        const force = (REPULSION * this.heat) / Math.max(dx * dx + dy * dy, 50);
        a.vx -= dx * force;
        a.vy -= dy * force;
        b.vx += dx * force;
        b.vy += dy * force;
      }
    }
  }

  pull() {
    for (const { from, to, kind } of this.edges) {
      const [length, stiffness] = SPRINGS[kind];
      const dx = to.x - from.x, dy = to.y - from.y;
      const distance = Math.hypot(dx, dy) || 1;
      const force = ((distance - length) / distance) * stiffness * this.heat;
      // The end with more edges gives way less, or hubs would shake.
      const share = to.edges.length / (from.edges.length + to.edges.length);
      from.vx += dx * force * share;
      from.vy += dy * force * share;
      to.vx -= dx * force * (1 - share);
      to.vy -= dy * force * (1 - share);
    }
  }
}
