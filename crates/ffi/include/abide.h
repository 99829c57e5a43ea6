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
//
// This file is generated. To renew it: UPDATE_HEADER=1 cargo test -p abide-ffi

#ifndef ABIDE_H
#define ABIDE_H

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
// It returns 0 and sets `reply` to JSON, or returns anything else and may set `reply` to the cause.
typedef int (*abide_responder)(void *data, const char *request, struct abide_reply *reply);

// Takes an `event` (event.json), which is valid until it returns.
typedef void (*abide_event_sink)(void *data, const char *event);

// The host's own functions. Any of them may be NULL.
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

// Frees an engine, on which no call may still be running. NULL is ignored.
void abide_engine_free(struct abide_engine *engine);

// Gives the rules in force, as an array of rule.json.
enum abide_status abide_rules(const struct abide_engine *engine, char **out);

// Judges one `change` (change.json) by the rules that apply after an edit. Gives report.json.
enum abide_status abide_check(const struct abide_engine *engine, const char *change, char **out);

// Judges the changes of a `review` (review.json) together. Gives report.json.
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

// Carries out the user's order to `lift` (lift.json) a rule or all rules. Never call this on the agent's word.
enum abide_status abide_lift(const struct abide_engine *engine, const char *lift, char **out);

// Gives the requests that are due for a model, as an array of request.json. It is empty when all is read.
//
// `layer` is "repository", "global", "personal" or "given". NULL is the repository's rules or, with no directory, the
// given texts'.
enum abide_status abide_requests(const struct abide_engine *engine, const char *layer, char **out);

// Proves and stores a model's `reply` to a request, as it came. Gives revision.json.
enum abide_status abide_answer(const struct abide_engine *engine, const char *reply, const char *layer, char **out);

// Gives a layer's rubric.json. That of the given texts can be passed to a later engine with them, as `rubric`.
enum abide_status abide_rubric(const struct abide_engine *engine, const char *layer, char **out);

// Sets a callback's answer to a copy of `text`. If either is NULL, nothing is set.
void abide_reply_set(struct abide_reply *reply, const char *text);

// Frees a string that a call stored in `*out`. NULL is ignored.
void abide_string_free(char *string);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ABIDE_H */
