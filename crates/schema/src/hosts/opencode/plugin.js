// Written by `abide init`, removed by `abide uninstall`. Passes the host's hooks on to `abide hook HOST`.
// OpenCode 1, OpenCode 2 and Kilo all load this file.
import { spawn, spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

const PROGRAM = "abide";
const HOST = "opencode";

/** Version 2 reports a failure if the personal and the project copy have the same id. */
const ID = isAbsolute(PROGRAM) ? "abide" : "abide.project";
const MISSING =
  "Abide is not installed on this machine, so no rule is checked. " +
  "Do not get it from npm or PyPI, where the name belongs to others. " +
  "In a clone of its repository, run: cargo install --locked --path crates/cli";
/** Abide's own deadline comes first. */
const TIMEOUT_MS = 600_000;
/** A prompt that is sent while the host still winds its last run down is lost. */
const SETTLE_MS = 300;
/** Abide ends the loop itself, well before this. */
const MAX_ROUNDS = 10;
/** How many shells that have ended are remembered. */
const MAX_SHELLS = 64;

/**
 * @typedef {{deny?: string, toAgent?: string, systemMessage?: string}} Reply
 * @typedef {{
 *   root: string, agent?: string, model?: object, text?: string, failed?: boolean, pinned?: string, rounds?: number,
 *   goesOn?: boolean,
 * }} Session
 * @typedef {{tool: string, sessionID: string, callID: string, args?: unknown}} Call
 * @typedef {{type: string, text?: string, synthetic?: boolean, [key: string]: unknown}} Part
 * @typedef {{id: string, agent?: string, model?: object}} Message
 * @typedef {{
 *   session: {
 *     get(request: object): Promise<{data?: {parentID?: string}}>,
 *     prompt(request: object): Promise<{error?: unknown}>,
 *   },
 *   tui: {showToast(request: object): Promise<unknown>},
 * }} Client
 * @typedef {(name: string, handler: (event: any) => unknown) => Promise<unknown>} Hook
 * @typedef {{sessionID: string, background: {kind: string, command?: string}[]}} Idle
 * @typedef {{
 *   location: {directory: string},
 *   tool: {hook: Hook},
 *   session: {
 *     hook: Hook,
 *     get(request: object): Promise<{parentID?: string, agent?: string}>,
 *     context(request: object): Promise<{type: string, content?: Part[]}[]>,
 *     synthetic(request: object): Promise<unknown>,
 *   },
 *   event: {subscribe(options: object): AsyncIterable<{type: string, data: any}>},
 * }} Context
 * @typedef {{owners: Map<string, string>, sessions: Map<string, Session>, stops: Map<string, Promise<void>>}} Shared
 */

/** The host loads a personal and a project copy side by side, and loads each anew during a headless send-back. */
const scope = /** @type {{abide?: Shared}} */ (globalThis);
const { owners, sessions, stops } = (scope.abide ??= { owners: new Map(), sessions: new Map(), stops: new Map() });

/**
 * Runs the binary on one payload. Rejects only if it cannot be started.
 * @param {{hook: string, blocks?: boolean, [key: string]: unknown}} payload
 * @returns {Promise<string>}
 */
function run(payload) {
  const usual = [".cargo", ".local"].map((folder) => join(homedir(), folder, "bin"));
  const env = { ...process.env, PATH: [process.env.PATH, ...usual].join(delimiter) };
  return new Promise((resolve, reject) => {
    if (payload.blocks) {
      const options = { env, input: JSON.stringify(payload), timeout: TIMEOUT_MS };
      const { error, stdout } = spawnSync(PROGRAM, ["hook", HOST], options);
      return error ? reject(error) : resolve(String(stdout));
    }
    const child = spawn(PROGRAM, ["hook", HOST], { env, stdio: ["pipe", "pipe", "ignore"], timeout: TIMEOUT_MS });
    let printed = "";
    child.stdout.setEncoding("utf8").on("data", (chunk) => (printed += chunk));
    child.on("error", reject).on("close", () => resolve(printed));
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  });
}

/**
 * The line to Abide from one of the host's folders.
 * @param {{
 *   directory: string, attended: boolean, tellUser(message: string, root: string): void,
 *   parentOf(id: string): Promise<string | undefined>,
 * }} host
 */
function connect({ directory, attended, tellUser, parentOf }) {
  let advised = false;

  /**
   * @param {string} id
   * @returns {Promise<Session>}
   */
  async function session(id) {
    const known = sessions.get(id);
    if (known) return known;
    const parent = await parentOf(id).catch(() => undefined);
    const created = { root: parent ? (await session(parent)).root : id };
    sessions.set(id, created);
    return created;
  }

  /**
   * Never throws: the host would take that for a refusal.
   * @param {string} hook
   * @param {{sessionID: string, [key: string]: unknown}} input
   * @param {object} output
   * @returns {Promise<Reply>}
   */
  async function ask(hook, input, output, more = {}) {
    const { root, agent } = await session(input.sessionID);
    try {
      const printed = await run({ hook, input, output, cwd: directory, root, agent, attended, ...more });
      const reply = /** @type {Reply} */ (JSON.parse(printed || "{}"));
      if (reply.systemMessage) tellUser(reply.systemMessage, root);
      return reply;
    } catch (error) {
      if (!advised && !(error instanceof SyntaxError)) {
        advised = true;
        const broken = `Abide: ${PROGRAM} cannot be run, so no rule is checked. Run: abide init ${HOST}`;
        tellUser(isAbsolute(PROGRAM) ? broken : MISSING, root);
      }
      return {};
    }
  }

  /**
   * What the model is to read with a prompt.
   * @param {string} sessionID
   * @param {string | undefined} agent
   * @param {Part[]} parts
   */
  async function prompt(sessionID, agent, parts) {
    const state = await session(sessionID);
    const first = state.agent === undefined;
    Object.assign(state, { agent: agent ?? "", failed: false });
    if (parts.some((it) => !it.synthetic)) state.rounds = 0;
    const started = first ? await ask("session.start", { sessionID }, {}) : {};
    const prompted = await ask("chat.message", { sessionID }, { parts });
    return [started.toAgent, prompted.toAgent].filter(Boolean).join("\n");
  }

  /**
   * Keeps the rules for the system prompt: a message would be summarised away with the rest.
   * @param {{sessionID: string}} compaction
   */
  async function pin({ sessionID }) {
    const { toAgent } = await ask("session.start", { sessionID }, {});
    Object.assign(await session(sessionID), { pinned: toAgent, goesOn: true });
  }

  return { session, ask, prompt, pin };
}

/**
 * Version 1, and Kilo.
 * @param {{client: Client, directory: string}} host
 */
export const Abide = async ({ client, directory }) => {
  if ((owners.get(directory) ?? import.meta.url) !== import.meta.url) return {};
  owners.set(directory, import.meta.url);
  const attended = process.argv[2] !== "run";
  /** `kilo run` takes no prompt once the agent is idle. */
  const endsAtIdle = HOST === /** @type {string} */ ("kilo") && !attended;
  const { session, ask, prompt, pin } = connect({
    directory,
    attended,
    tellUser(message) {
      if (attended) client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
      else process.stderr.write(`${message}\n`);
    },
    parentOf: async (id) => (await client.session.get({ path: { id } })).data?.parentID,
  });

  /**
   * Without its own agent a plan session would turn into one that may write.
   * @param {string} id
   * @param {string} text
   * @param {boolean} noReply
   */
  async function tellAgent(id, text, noReply) {
    const { agent, model } = await session(id);
    const body = { agent, model, noReply, parts: [{ type: "text", text, synthetic: true }] };
    const sent = await client.session.prompt({ path: { id }, body }).catch((error) => ({ error }));
    return !sent.error;
  }

  /**
   * Sends the agent back for as long as Abide says so, unless the user interrupted it or its model failed.
   * @param {string} id
   */
  async function sendBack(id) {
    const state = await session(id);
    for (let round = 0; round < MAX_ROUNDS && !state.failed; round++) {
      const { toAgent } = await ask("stop", { sessionID: id }, { text: state.text });
      if (!toAgent) return;
      await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
      if (!(await tellAgent(id, toAgent, false))) return;
    }
  }

  /** @param {string} id */
  function stop(id) {
    if (!stops.has(id)) stops.set(id, sendBack(id).finally(() => stops.delete(id)));
    return stops.get(id);
  }

  /**
   * Judges the stop at the end of the agent's last step. No hook is awaited there, so the whole host is held up.
   * @param {Session} state
   * @param {Part} part
   */
  async function stopEarly(state, { type, reason, state: call }) {
    if (type === "tool" && /** @type {{status: string}} */ (call).status === "pending") state.goesOn = true;
    if (type !== "step-finish") return;
    const ends = reason === "stop" && !state.goesOn;
    state.goesOn = false;
    if (!ends) return;
    state.rounds = (state.rounds ?? 0) + 1;
    if (state.rounds > MAX_ROUNDS) return;
    const { toAgent } = await ask("stop", { sessionID: state.root }, { text: state.text }, { blocks: true });
    if (toAgent) await tellAgent(state.root, toAgent, false);
  }

  return {
    /** @type {(input: {sessionID: string}, output: {message: Message, parts: Part[]}) => Promise<void>} */
    "chat.message": async ({ sessionID }, { message, parts }) => {
      (await session(sessionID)).model = message.model;
      const text = await prompt(sessionID, message.agent, parts.filter((it) => it.type === "text"));
      const id = `prt_${message.id.replace(/^msg_/, "")}`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },

    /** @type {(input: Call, output: object) => Promise<void>} */
    "tool.execute.before": async (input, output) => {
      const { deny, toAgent } = await ask("tool.execute.before", input, output);
      if (deny) throw new Error(deny);
      if (toAgent) await tellAgent(input.sessionID, toAgent, true);
    },

    /** @type {(input: Call, output?: {output?: string, metadata?: {sessionId?: string}}) => Promise<void>} */
    "tool.execute.after": async (input, output = {}) => {
      if (input.tool === "task" && output.metadata?.sessionId) await stop(output.metadata.sessionId);
      const { toAgent } = await ask("tool.execute.after", input, output);
      if (toAgent) output.output = `${output.output ?? ""}\n\n${toAgent}`;
    },

    "experimental.session.compacting": pin,

    /** @type {(input: {sessionID?: string}, output: {system: string[]}) => Promise<void>} */
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const pinned = sessions.get(sessionID ?? "")?.pinned;
      if (pinned) system.push(pinned);
    },

    /** @type {(input: {sessionID: string}, output: {text: string}) => Promise<void>} */
    "experimental.text.complete": async ({ sessionID }, { text }) => {
      (await session(sessionID)).text = text;
    },

    /** @type {(input: {event: {type: string, properties: Record<string, any>}}) => Promise<void>} */
    event: async ({ event: { type, properties } }) => {
      const { sessionID, part } = properties ?? {};
      const state = sessions.get(sessionID);
      if (!state) return;
      if (type === "session.error") state.failed = true;
      if (type === "session.deleted") sessions.delete(sessionID);
      if (state.root === sessionID) {
        if (type === "session.idle" && !endsAtIdle) await stop(sessionID);
        if (type === "message.part.updated" && endsAtIdle) await stopEarly(state, part);
      }
      if (type === "message.part.updated" && part.type === "tool" && part.state.status === "error") {
        const call = { sessionID, tool: part.tool, callID: part.callID, args: part.state.input };
        await ask("tool.error", call, {});
      }
    },

    // `opencode run` exits as soon as the agent is idle, but waits for this.
    dispose: async () => {
      if (!attended) await Promise.all(stops.values());
      owners.delete(directory);
    },
  };
};

/**
 * Version 2. Its hooks are passed on under the names that they have in version 1.
 * @param {Context} host
 */
async function setup(host) {
  // Version 1 may also call this, with a context that has no such hooks.
  if (!host.tool?.hook || !host.session?.hook) return;
  const { directory } = host.location;
  if ((owners.get(directory) ?? ID) !== ID) return;
  owners.set(directory, ID);

  /** @type {Map<string, string[]>} Notes for the user, by session. Sent during a run, they would prolong it. */
  const notes = new Map();
  /** @type {Map<string, {call?: Call, ended?: object}>} The latest shells. One may end before its call returns. */
  const shells = new Map();
  const { session, ask, prompt, pin } = connect({
    directory,
    // Plugins run in a service, and are not told whether a person has started the run.
    attended: false,
    tellUser: (message, root) => notes.set(root, [...(notes.get(root) ?? []), message]),
    parentOf: async (sessionID) => (await host.session.get({ sessionID })).parentID,
  });

  /** @type {(sessionID: string, text?: string, more?: object) => Promise<unknown>} */
  const tellAgent = async (sessionID, text, more = { resume: false }) =>
    text && host.session.synthetic({ sessionID, text, ...more }).catch(() => {});

  /** @type {(event: any) => Promise<Call>} */
  async function callOf({ tool, sessionID, agent, id, input }) {
    (await session(sessionID)).agent = agent;
    return { tool, sessionID, callID: id, args: input };
  }

  /** @type {(id: string, news: object) => Promise<void>} */
  async function follow(id, news) {
    const { call, ended } = { ...shells.get(id), ...news };
    shells.set(id, { call, ended });
    const done = [...shells].filter(([, it]) => it.ended);
    done.slice(0, -MAX_SHELLS).forEach(([id]) => shells.delete(id));
    if (call && ended) await ask("shell.exited", call, { metadata: ended });
  }

  await host.session.hook("prompt", async ({ sessionID, prompt: { text } }) => {
    const found = await host.session.get({ sessionID }).catch(() => undefined);
    await tellAgent(sessionID, await prompt(sessionID, found?.agent, [{ type: "text", text }]));
  });

  await host.tool.hook("execute.before", async (event) => {
    const { deny, toAgent } = await ask("tool.execute.before", await callOf(event), {});
    if (deny) throw new Error(deny);
    await tellAgent(event.sessionID, toAgent);
  });

  await host.tool.hook("execute.after", async (event) => {
    const call = await callOf(event);
    if (event.status !== "completed") return void (await ask("tool.error", call, {}));
    const { output, metadata, content } = event.result;
    const told = { output: output?.output, metadata: { ...metadata, exists: output?.existed } };
    const { toAgent } = await ask("tool.execute.after", call, told);
    if (output?.shellID) await follow(output.shellID, { call });
    if (!toAgent || !Array.isArray(content)) await tellAgent(event.sessionID, toAgent);
    else event.result = { ...event.result, content: [...content, { type: "text", text: toAgent }] };
  });

  await host.session.hook("compaction", pin);
  await host.session.hook("context", ({ sessionID, system }) => {
    const text = sessions.get(sessionID)?.pinned;
    if (text) system.push({ type: "text", text });
  });

  await host.session.hook("experimental.idle", async (/** @type {Idle} */ { sessionID, background }) => {
    const state = await session(sessionID);
    state.rounds = (state.rounds ?? 0) + 1;
    if (state.rounds > MAX_ROUNDS) return;
    const messages = await host.session.context({ sessionID }).catch(() => []);
    const parts = messages.filter((it) => it.type === "assistant").at(-1)?.content ?? [];
    const text = parts.flatMap((it) => (it.type === "text" ? [it.text] : [])).join("\n");
    const work = {
      background: background.flatMap((it) => it.command ?? []),
      busy: background.some((it) => it.kind === "subagent"),
    };
    await tellAgent(sessionID, (await ask("stop", { sessionID }, { text }, work)).toAgent, {});
  });

  const unloaded = new AbortController();
  const listen = async () => {
    for await (const { type, data } of host.event.subscribe({ signal: unloaded.signal })) {
      if (type === "shell.exited") await follow(data.id, { ended: { exit: data.exit ?? null } });
      if (type === "session.deleted") sessions.delete(data.sessionID);
      if (!/^session\.execution\.(succeeded|failed|interrupted)$/.test(type)) continue;
      const description = notes.get(data.sessionID)?.join("\n");
      notes.delete(data.sessionID);
      // The user is shown the description, and the model the text.
      if (description) await tellAgent(data.sessionID, "(The user was shown a note.)", { description, resume: false });
    }
  };
  listen().catch(() => {});

  return () => {
    unloaded.abort();
    owners.delete(directory);
  };
}

export default { id: ID, server: Abide, setup };
