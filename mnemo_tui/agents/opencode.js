// Written by `mnemo install`, which overwrites any change. `mnemo uninstall` removes it.
// opencode has no command hooks, so this plugin passes its events on to `mnemo hook`.
import { spawn } from "node:child_process";

const COMMAND = [];
const TOOLS = [];
const TIMEOUT_MS = 10_000;

/** Resolves to the text that mnemo adds, or to nothing if it fails or is gone. */
function ask(event) {
  return new Promise((resolve) => {
    const options = { stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS, windowsHide: true };
    const child = spawn(COMMAND[0], COMMAND.slice(1), options);
    let reply = "";
    child.stdout.setEncoding("utf8").on("data", (chunk) => (reply += chunk));
    child.on("error", () => resolve("")).on("close", () => resolve(reply));
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  })
    .then((reply) => JSON.parse(reply).context)
    .catch(() => "");
}

export const Mnemo = async ({ directory }) => {
  const sessions = new Map();
  const parents = new Map();

  /** Sends a session's events one at a time, so that mnemo hears them in order. */
  function send(session, name, fields) {
    const parent = parents.get(session.id);
    const ids = parent ? { session_id: parent, agent_id: session.id } : { session_id: session.id };
    const event = { hook_event_name: name, cwd: directory, ...ids, ...fields };
    return (session.sent = session.sent.then(() => ask(event)));
  }

  function begun(id) {
    if (!sessions.has(id)) {
      const session = { id, sent: Promise.resolve(), answer: "" };
      session.brief = send(session, parents.has(id) ? "subagent.start" : "session.start");
      sessions.set(id, session);
    }
    return sessions.get(id);
  }

  return {
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const brief = sessionID && (await begun(sessionID).brief);
      if (brief) system.push(brief);
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const prompt = typed.map((part) => part.text).join("\n");
      const text = prompt && (await send(begun(sessionID), "chat.message", { prompt }));
      if (!text) return;
      // Parts are ordered by their ids.
      const id = `${parts.at(-1).id}m`;
      parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text });
    },

    "tool.execute.after": async ({ sessionID, tool, args }, result) => {
      if (!TOOLS.includes(tool)) return;
      const text = await send(begun(sessionID), "tool.execute.after", {
        tool_name: tool,
        tool_input: args.patchText ?? args,
        tool_response: result.output,
        error: result.metadata?.exit ? `Exit code ${result.metadata.exit}` : "",
      });
      if (text) result.output += `\n\n${text}`;
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      begun(sessionID).answer = text;
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) {
        parents.set(properties.info.id, properties.info.parentID);
      }
      const session = sessions.get(properties?.sessionID);
      if (!session || parents.has(session.id)) return;
      if (type === "session.idle") {
        send(session, type, { last_assistant_message: session.answer });
      } else if (type === "session.compacted") {
        send(session, type, { compact_summary: session.answer });
        session.answer = "";
        session.brief = send(session, "session.start", { source: "compact" });
      }
    },

    dispose: async () => {
      const own = [...sessions.values()].filter((session) => !parents.has(session.id));
      await Promise.all(own.map((session) => send(session, "session.end")));
    },
  };
};
