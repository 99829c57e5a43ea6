// Written by `abide init`, removed by `abide uninstall`. Passes Cline's hooks on to `abide hook cline`.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { setTimeout } from "node:timers/promises";

const PROGRAM = "abide";

const MISSING =
  "Abide is not installed on this machine, so no rule is checked. " +
  "Do not get it from npm or PyPI, where the name belongs to others. " +
  "In a clone of its repository, run: cargo install --locked --path crates/cli";
const PENDING = "Abide has not decided on this call yet, so it did not run. Make the same call again.";
/** Abide's own deadline comes first. */
const TIMEOUT_MS = 600_000;
/** After three seconds the host goes on without a hook's answer, and after some such failures it drops the plugin. */
const PATIENCE_MS = 2400;
/** Abide ends the loop itself, well before this. */
const MAX_ROUNDS = 10;

/**
 * @typedef {{deny?: string, toAgent?: string, systemMessage?: string}} Reply
 * @typedef {{role: string, content: {type: string, text?: string}[]}} Message
 * @typedef {{parentAgentId?: string | null, messages: Message[]}} Snapshot
 * @typedef {{toolName: string, toolCallId: string}} Call
 * @typedef {{
 *   cwd?: string, session?: {sessionId?: string}, logger?: {log?(text: string): void},
 *   emitEvent?(name: string, payload: object): void,
 * }} Context
 */

// Each session gets a copy of this module.
/** @type {Context} */
let host = {};
let mode = "";
let started = false;
let rounds = 0;
/** @type {Set<string>} What was sent as a message. It may come back as a prompt, and is not the user's word. */
const sent = new Set();
/** @type {Map<string, {id: string, reply: Promise<Reply>}>} Calls that were put off, by their tool and arguments. */
const pending = new Map();
/** @type {Map<string, string>} For each call that runs, the id under which Abide knows it. */
const running = new Map();

/**
 * Runs the binary. Rejects only if it cannot be started, or hangs.
 * @param {string[]} words
 * @param {object} [payload]
 * @returns {Promise<string>}
 */
function run(words, payload) {
  const usual = [".cargo", ".local"].map((folder) => join(homedir(), folder, "bin"));
  const env = { ...process.env, PATH: [process.env.PATH, ...usual].join(delimiter) };
  // The timer of the option `timeout` would keep the host from exiting after a start that failed.
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  return new Promise((resolve, reject) => {
    const child = spawn(PROGRAM, words, { env, stdio: ["pipe", "pipe", "ignore"], signal });
    let printed = "";
    child.on("error", reject).on("close", () => resolve(printed));
    child.stdout.setEncoding("utf8").on("data", (chunk) => (printed += chunk));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
}

/**
 * Asks about each event in turn, up to the first refusal.
 * @param {object[]} events
 * @returns {Promise<Reply>}
 */
async function ask(events) {
  const said = [];
  for (const event of events) {
    const payload = { ...event, session: host.session?.sessionId, cwd: host.cwd, mode };
    const reply = await run(["hook", "cline"], payload)
      .then((printed) => /** @type {Reply} */ (JSON.parse(printed || "{}")))
      .catch(() => /** @type {Reply} */ ({}));
    if (reply.systemMessage) host.logger?.log?.(reply.systemMessage);
    if (reply.deny) return reply;
    said.push(reply.toAgent);
  }
  return { toAgent: said.filter(Boolean).join("\n") };
}

/** @type {<T>(work: Promise<T>) => Promise<T | undefined>} */
const inTime = (work) => Promise.race([work, setTimeout(PATIENCE_MS, undefined, { ref: false })]);

/** @param {Reply} reply */
function steer({ toAgent }) {
  if (!toAgent) return;
  sent.add(toAgent.trim());
  host.emitEvent?.("steer_message", { sessionId: host.session?.sessionId, prompt: toAgent });
}

/**
 * A hook's answer. What comes too late for that follows as a message.
 * @param {Promise<Reply>} asked
 */
async function context(asked) {
  const reply = await inTime(asked);
  if (!reply) asked.then(steer);
  return reply?.toAgent ? { appendContext: reply.toAgent } : undefined;
}

/** @param {Message} [message] */
const textOf = (message) => (message?.content ?? []).flatMap((it) => (it.type === "text" ? [it.text] : [])).join("\n");

/**
 * One event for each command of a call, since each has a status of its own. The host takes them in many shapes.
 * @param {string} hook
 * @param {Call} call
 * @param {any} input
 * @param {{output?: any, isError?: boolean}} [result]
 */
function events(hook, { toolName: tool, toolCallId: id }, input, { output, isError } = {}) {
  if (tool !== "run_commands") return [{ hook, tool, id, input, failed: isError || output?.success === false }];
  return [input?.commands ?? input?.cmd ?? input].flat().map((input, place) => {
    const { success, error, result } = output?.[place] ?? {};
    return { hook, tool, id: `${id}/${place}`, input, failed: !success, error, text: result };
  });
}

/**
 * @param {unknown} text
 * @returns {Promise<Reply>}
 */
async function stop(text) {
  return rounds++ < MAX_ROUNDS ? ask([{ hook: "stop", text }]) : {};
}

export default {
  name: "abide",
  manifest: { capabilities: ["hooks"] },

  /** @type {(api: unknown, context: Context) => Promise<void>} */
  async setup(_, context) {
    host = context;
    // The hooks of the user's own copy take the place of the project's.
    const personal = join(process.env.CLINE_DIR || join(homedir(), ".cline"), "plugins", "abide.js");
    if (!isAbsolute(PROGRAM) && existsSync(personal)) return;
    // A failed setup is the one thing that the host tells the user, and the session goes on.
    await run(["--version"]).catch(() => {
      throw new Error(isAbsolute(PROGRAM) ? `${PROGRAM} cannot be run. Run: abide init cline` : MISSING);
    });
  },

  hooks: {
    /** @param {{snapshot: Snapshot}} run */
    async beforeRun({ snapshot }) {
      if (snapshot.parentAgentId) return;
      const whole = textOf(snapshot.messages.filter((it) => it.role === "user").at(-1));
      const [, named = mode, text = whole] = /<user_input mode="(\w+)">(.*?)<\/user_input>/s.exec(whole) ?? [];
      if (sent.has(text.trim())) return;
      const start = started ? [] : [{ hook: "session.start" }];
      [mode, started, rounds] = [named, true, 0];
      pending.clear();
      return context(ask([...start, { hook: "beforeRun", text }]));
    },

    /** @param {{snapshot: Snapshot, toolCall: Call, input: any}} call */
    async beforeTool({ snapshot, toolCall, input }) {
      const ends = toolCall.toolName === "submit_and_exit";
      if (ends && snapshot.parentAgentId) return;
      const key = JSON.stringify([toolCall.toolName, ends || input]);
      const asked = pending.get(key) ?? {
        id: toolCall.toolCallId,
        reply: ends ? stop(input?.summary) : ask(events("beforeTool", toolCall, input)),
      };
      pending.set(key, asked);
      const reply = await inTime(asked.reply);
      if (!reply) return { skip: true, reason: PENDING };
      pending.delete(key);
      const reason = ends ? reply.toAgent : reply.deny;
      if (reason) return { skip: true, reason };
      if (!ends) running.set(toolCall.toolCallId, asked.id);
      return reply.toAgent ? { appendContext: reply.toAgent } : undefined;
    },

    /** @param {{toolCall: Call, input: unknown, result: object}} call */
    async afterTool({ toolCall: { toolName, toolCallId }, input, result }) {
      // It also follows a call that was refused.
      const id = running.get(toolCallId);
      if (!id) return;
      running.delete(toolCallId);
      return context(ask(events("afterTool", { toolName, toolCallId: id }, input, result)));
    },

    /** @param {{snapshot: Snapshot, assistantMessage: Message, finishReason: string}} answer */
    async afterModel({ snapshot, assistantMessage, finishReason }) {
      const calls = assistantMessage.content.some((it) => it.type === "tool-call");
      // In the mode `yolo` only `submit_and_exit` ends a run.
      if (finishReason !== "stop" || calls || snapshot.parentAgentId || mode === "yolo") return;
      await inTime(stop(textOf(assistantMessage)).then(steer));
    },
  },
};
