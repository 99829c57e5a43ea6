// Written by `abide init`, removed by `abide uninstall`. Passes Pi's events on to `abide hook pi`.
import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";

const PROGRAM = "abide";

const MISSING =
  "Abide is not installed on this machine, so no rule is checked. " +
  "Do not get it from npm or PyPI, where the name belongs to others. " +
  "In a clone of its repository, run: cargo install --locked --path crates/cli";
/** Abide's own deadline comes first. */
const TIMEOUT_MS = 600_000;
/** Abide ends the loop itself, well before this. Pi has no limit of its own. */
const MAX_ROUNDS = 10;
/** The channel on which each copy of this file announces itself. */
const LOADED = "abide:loaded";

/**
 * @typedef {{ask?: string, deny?: string, toAgent?: string, systemMessage?: string}} Reply
 * @typedef {{program: string, isSpare: boolean}} Copy
 * @typedef {{
 *   cwd: string, mode?: string, hasUI: boolean, sessionManager: {getSessionId(): string},
 *   ui: {notify(text: string, kind: string): void, confirm(title: string, text: string): Promise<boolean>},
 * }} Context
 * @typedef {{
 *   on(name: string, handler: (event: any, context: Context) => unknown): void,
 *   sendMessage(message: object, options: object): void,
 *   events: {emit(channel: string, copy: Copy): void, on(channel: string, handler: (copy: Copy) => void): void},
 * }} Pi
 */

/**
 * Runs the binary on one payload. Rejects only if it cannot be started, or hangs.
 * @param {string} program
 * @param {object} payload
 * @returns {Promise<string>}
 */
function run(program, payload) {
  const usual = [".cargo", ".local"].map((folder) => join(homedir(), folder, "bin"));
  const env = { ...process.env, PATH: [process.env.PATH, ...usual].join(delimiter) };
  // The timer of the option `timeout` would keep the host from exiting after a start that failed.
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  return new Promise((resolve, reject) => {
    // With no path, `abide init` may never have run here. The flag has the call noted for `abide doctor` all the same.
    const words = isAbsolute(program) ? ["hook", "pi"] : ["hook", "pi", "--plugin"];
    const child = spawn(program, words, { env, stdio: ["pipe", "pipe", "ignore"], signal });
    let printed = "";
    child.on("error", reject).on("close", () => resolve(printed));
    child.stdout.setEncoding("utf8").on("data", (chunk) => (printed += chunk));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
}

/**
 * A tool's arguments, with the path that Pi's tools will open.
 * @param {{path?: unknown}} [input]
 */
function located(input) {
  const path = input?.path;
  if (typeof path !== "string") return input;
  if (path.startsWith("file:///")) return { ...input, path: fileURLToPath(path) };
  return /^~[\\/]/.test(path) ? { ...input, path: join(homedir(), path.slice(2)) } : input;
}

/** @param {string} content */
const message = (content) => ({ customType: "abide", content, display: false });

/** @param {Pi} pi */
export default function abide(pi) {
  // Pi loads the project's copy, the user's and a package's side by side. The first speaks for all.
  const copy = { program: PROGRAM, isSpare: false };
  pi.events.emit(LOADED, copy);
  if (copy.isSpare) return;
  pi.events.on(LOADED, (other) => {
    other.isSpare = true;
    if (isAbsolute(other.program)) copy.program = other.program;
  });

  /** @type {string[]} What the model is to read with the next prompt. */
  const waiting = [];
  /** @type {string | undefined} The rules that are put back after the history has been summarised. */
  let pinned;
  let rounds = 0;
  let advised = false;

  /**
   * @param {Context} context
   * @param {string} text
   */
  function tellUser(context, text) {
    if (context.hasUI) context.ui.notify(text, "warning");
    else process.stderr.write(`${text}\n`);
  }

  /** @param {string} [text] */
  function steer(text) {
    if (text) pi.sendMessage(message(text), { deliverAs: "steer" });
  }

  /**
   * Never throws: the host would take that for a refusal.
   * @param {string} hook
   * @param {Context} context
   * @param {Record<string, any>} event
   * @returns {Promise<Reply>}
   */
  async function ask(hook, context, event = {}) {
    try {
      const { cwd, mode, sessionManager } = context;
      const session = sessionManager.getSessionId();
      const printed = await run(copy.program, { ...event, input: located(event.input), hook, session, cwd, mode });
      const reply = /** @type {Reply} */ (JSON.parse(printed || "{}"));
      if (reply.systemMessage) tellUser(context, reply.systemMessage);
      return reply;
    } catch (error) {
      if (!advised && error instanceof Error && "syscall" in error) {
        advised = true;
        const broken = `Abide: ${copy.program} cannot be run, so no rule is checked. Run: abide init pi`;
        tellUser(context, isAbsolute(copy.program) ? broken : MISSING);
      }
      return {};
    }
  }

  pi.on("session_start", async (_, context) => {
    const { toAgent } = await ask("session_start", context);
    if (toAgent) waiting.push(toAgent);
  });

  pi.on("session_compact", async (_, context) => {
    pinned = (await ask("session_compact", context)).toAgent;
  });

  // A message of its own could start a run, and would be summarised away with the rest.
  pi.on("context", ({ messages }) => {
    if (pinned) return { messages: [{ role: "custom", ...message(pinned), timestamp: 0 }, ...messages] };
  });

  pi.on("input", async ({ text, source, streamingBehavior }, context) => {
    rounds = 0;
    const { toAgent } = await ask("input", context, { text, source });
    if (streamingBehavior) steer(toAgent);
    else if (toAgent) waiting.push(toAgent);
  });

  pi.on("before_agent_start", () => {
    if (waiting.length) return { message: message(waiting.splice(0).join("\n")) };
  });

  pi.on("tool_call", async ({ toolName, toolCallId, input }, context) => {
    const reply = await ask("tool_call", context, { toolName, toolCallId, input });
    if (reply.deny) return { block: true, reason: reply.deny };
    if (reply.ask && !(await context.ui.confirm("Allow this call?", reply.ask))) {
      return { block: true, reason: `The user refused this call.\n${reply.ask}` };
    }
    steer(reply.toAgent);
  });

  pi.on("tool_result", async (event, context) => {
    const { toolName, toolCallId, input, content, structuredContent, isError } = event;
    // A file that was read, or an image, is nothing to Abide.
    const ran = ["bash", "powershell"].includes(toolName) ? { content, structuredContent } : {};
    const { toAgent } = await ask("tool_result", context, { toolName, toolCallId, input, isError, ...ran });
    // The result of a call from a script goes to that script.
    if (!toAgent || event.parentToolCallId) return steer(toAgent);
    return { content: [...content, { type: "text", text: toAgent }], structuredContent };
  });

  pi.on("agent_before_settle", async (event, context) => {
    if (event.outcome !== "completed" || event.continue || rounds >= MAX_ROUNDS) return;
    const said = event.context.contextMessages.filter((/** @type {{role: string}} */ it) => it.role === "assistant");
    const { toAgent } = await ask("agent_before_settle", context, { content: said.at(-1)?.content });
    if (!toAgent) return;
    rounds++;
    return { entries: [...event.entries, { type: "custom_message", ...message(toAgent) }], continue: true };
  });
}
