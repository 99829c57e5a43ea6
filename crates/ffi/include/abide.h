// Abide makes a coding agent keep the rules in AGENTS.md and CLAUDE.md.
//
// Strings   All are UTF-8 and end in a NUL. A name such as report.json is that of a published JSON Schema.
//           A text may have up to 256 MiB, and nest 128 deep. No argument is kept after the call.
// Results   Each call that returns a status stores one string in `*out`: with ABIDE_STATUS_OK its JSON result, or NULL
//           if it has none; with any other status, a message with the cause. Free it with abide_string_free.
//           `out` may be NULL. The engine stays usable after every failure, and no panic leaves the library.
// Threads   Any number of threads may use one engine at once. Each call blocks until it has its result.
// Callbacks They run on the thread that called the engine, so several may run at once. They may call the engine,
//           except for the event sink. They must return: no longjmp, and no C++ exception.
// Deadlines A judge, a model and an approver are told their `timeoutMs`, and are never interrupted. A later answer is
//           dropped: its rules are reported as unchecked, or its call is refused.
//
// This file is generated. To renew it: UPDATE_HEADER=1 cargo test -p abide-ffi

#ifndef ABIDE_H
#define ABIDE_H

#include <stddef.h>

// How a call ended. A broken rule is a result, not a failure.
typedef enum abide_status {
    // It did its job.
    ABIDE_STATUS_OK = 0,
    // An argument is NULL, is not UTF-8, does not fit its schema, or names what does not exist.
    ABIDE_STATUS_INVALID = 1,
    // The disk or git failed.
    ABIDE_STATUS_SYSTEM = 2,
    // A bug in Abide.
    ABIDE_STATUS_PANIC = 3,
} abide_status;

// The pipeline from an agent's action to a decision. Any number of threads may use one engine at once.
typedef struct abide_engine abide_engine;

// Where a callback leaves its answer. It is valid until the callback returns.
typedef struct abide_reply abide_reply;

// Answers a `request`, which is valid until it returns.
//
// It returns 0 and sets `reply` to its answer, or returns anything else and may set `reply` to the cause.
typedef int (*abide_responder)(void *data, const char *request, struct abide_reply *reply);

// Takes an `event` (event.json), which is valid until it returns.
typedef void (*abide_event_sink)(void *data, const char *event);

// The host's own functions, for abide_engine_new. Any of them may be NULL. This struct never grows.
typedef struct abide_callbacks {
    // Gets docket.json and replies with judgment.json. If it fails, its rules are reported as unchecked.
    abide_responder judge;
    // Gets question.json and replies with answer.json, or `null` if nobody is there. If it fails, the call is denied.
    abide_responder approver;
    // Gets each event as it is logged.
    abide_event_sink event_sink;
    // The first argument of each. It must outlive the engine.
    void *data;
} abide_callbacks;

// The host's own functions, for abide_engine_new_with. Any of them may be NULL. Later releases add fields at the end.
//
// Start from `{.size = sizeof(abide_functions)}`. The library takes fields that lie beyond `size` for NULL, and
// refuses a field that is set if it does not know it.
typedef struct abide_functions {
    // The size of this struct as the host was compiled.
    size_t size;
    // The first argument of each. It must outlive the engine.
    void *data;
    // As in abide_callbacks. It sees all, secrets too.
    abide_responder judge;
    // As in abide_callbacks.
    abide_responder approver;
    // As in abide_callbacks.
    abide_event_sink event_sink;
    // Gets model-request.json, which holds no secret, and replies with model-reply.json. It needs the option
    // `modelName`. If it fails, its rules are reported as unchecked.
    abide_responder model;
    // Gets hint.json and replies with the plain text to say in its place, which may be empty. If it fails, the
    // sentence stays.
    abide_responder reword;
} abide_functions;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "1.2.3". Do not free it.
const char *abide_version(void);

// Makes an engine from `options` (options.json), and stores it in `*engine`; on failure, NULL.
//
// `callbacks` may be NULL, and is copied.
enum abide_status abide_engine_new(const char *options,
                                   const struct abide_callbacks *callbacks,
                                   struct abide_engine **engine,
                                   char **out);

// As abide_engine_new, with all the host's `functions`. They may be NULL, and are copied.
enum abide_status abide_engine_new_with(const char *options,
                                        const struct abide_functions *functions,
                                        struct abide_engine **engine,
                                        char **out);

// Frees an engine, on which no call may still be running. NULL is ignored.
void abide_engine_free(struct abide_engine *engine);

// Gives the rules in force, as an array of rule.json.
enum abide_status abide_rules(const struct abide_engine *engine, char **out);

// Judges one `change` (change.json) by the rules that apply after an edit. Gives report.json.
enum abide_status abide_check(const struct abide_engine *engine, const char *change, char **out);

// Judges the changes of a `review` (review.json) together. Gives report.json.
//
// It holds the changes or a `patch`, or asks for the work that is `uncommitted`, `staged` or done `since` a branch.
enum abide_status abide_review(const struct abide_engine *engine, const char *review, char **out);

// Judges a shell `line`, which is not run. Gives report.json.
//
// `folder` is where it would start, from the repository's root. NULL is the root.
enum abide_status abide_check_command(const struct abide_engine *engine,
                                      const char *line,
                                      const char *folder,
                                      char **out);

// Decides what follows from one `action` (action.json) of an agent. Gives decision.json.
enum abide_status abide_handle(const struct abide_engine *engine, const char *action, char **out);

// Carries out the user's order to `lift` (lift.json) a rule or all rules, in all sessions.
//
// Never call this on the agent's word.
enum abide_status abide_lift(const struct abide_engine *engine, const char *lift, char **out);

// As abide_lift, for one `session` alone.
enum abide_status abide_lift_for(const struct abide_engine *engine, const char *session, const char *lift, char **out);

// As abide_handle, for the `payload` of a hook of `host`, such as "claude". Gives that host's reply, or NULL for none.
enum abide_status abide_handle_hook(const struct abide_engine *engine,
                                    const char *host,
                                    const char *payload,
                                    char **out);

// Does all that `abide hook` does with a `payload`, as set up by `hook` (hook.json). Gives what it prints, or NULL.
//
// The work has a thread of its own. After a panic or past the deadline that is left behind, and the reply says so.
enum abide_status abide_hook(const char *hook, const char *payload, char **out);

// Judges a commit `message` as git hands it to the commit-msg hook. Gives report.json.
enum abide_status abide_check_message(const struct abide_engine *engine, const char *message, char **out);

// Sets the `mode` of approvals to "ask", "accept-edits" or "auto". Never call this on the agent's word.
enum abide_status abide_switch_mode(const struct abide_engine *engine, const char *mode, char **out);

// Gives all that the repository asks for, trusted or not, as an array of grant.json.
enum abide_status abide_grants(const struct abide_engine *engine, char **out);

// Trusts `grants`, an array of those from abide_grants, and nothing else. Never call this on the agent's word.
enum abide_status abide_trust(const struct abide_engine *engine, const char *grants, char **out);

// Gives an object with the logged `events` (event.json), oldest first, and the number of `unreadable` lines.
enum abide_status abide_events(const struct abide_engine *engine, char **out);

// Appends an `event` (event.json) to the log, with the present time.
enum abide_status abide_log(const struct abide_engine *engine, const char *event, char **out);

// Gives the repository's root as a JSON string, or `null` for an engine in memory.
enum abide_status abide_root(const struct abide_engine *engine, char **out);

// Gives the repository its .abide folder. From then on the log is kept there.
enum abide_status abide_adopt_repository(const struct abide_engine *engine, char **out);

// Sets a callback's answer to a copy of `text`. If either is NULL, nothing is set.
void abide_reply_set(struct abide_reply *reply, const char *text);

// Gives the requests that are due for a model, as an array of request.json. It is empty when all is read.
//
// `layer` is "repository", "global", "personal" or "given". NULL is the repository's rules or, with no directory, the
// given texts'.
enum abide_status abide_requests(const struct abide_engine *engine, const char *layer, char **out);

// Proves and stores a model's `reply` to a request, as it came. Gives revision.json.
enum abide_status abide_answer(const struct abide_engine *engine, const char *reply, const char *layer, char **out);

// Gives a layer's rubric.json. That of the given texts can be passed to a later engine with them, as `rubric`.
enum abide_status abide_rubric(const struct abide_engine *engine, const char *layer, char **out);

// Has `reader` read all of a layer that is unread, and mend what fails its proof. Gives revision.json.
//
// It gets `data` and request.json, and replies with a model's text as it came. An empty text leaves those lines to the
// offline patterns. Its failures are in the result, and after three in a row it is asked no more.
enum abide_status abide_read(const struct abide_engine *engine,
                             abide_responder reader,
                             void *data,
                             const char *layer,
                             char **out);

// As abide_read, by a `reader` of Abide's: "offline", the "server" in the options' environment, or a host such as
// "claude", which runs on the user's login. One request may take `timeout_ms`; with 0, 15 minutes.
enum abide_status abide_read_by(const struct abide_engine *engine,
                                const char *reader,
                                unsigned int timeout_ms,
                                const char *layer,
                                char **out);

// Brings a layer's rubric in step with its instruction files, and stores it unless `save` is 0. Gives compiled.json.
enum abide_status abide_compile(const struct abide_engine *engine, const char *layer, int save, char **out);

// Gives what the proof has against a layer's rules, as an array of objects with a `place` and a `cause`.
enum abide_status abide_prove(const struct abide_engine *engine, const char *layer, char **out);

// Gives what the check of the `rule` with this id does, in plain words, as a JSON string.
enum abide_status abide_plain_words(const struct abide_engine *engine, const char *rule, char **out);

// Frees a string that a call stored in `*out`. NULL is ignored.
void abide_string_free(char *string);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ABIDE_H */
