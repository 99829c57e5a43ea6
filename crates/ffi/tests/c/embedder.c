// Sessions, deadlines, models, hooks and trust. It runs in a repository that test_languages.py sets up.

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <time.h>

#include "expect.h"

#define NO_PUSH RULE("no-push", "{\"type\": \"command\", \"commands\": [\"git push --force\"]}")
#define RULES "\"rubric\": {\"version\": 2, \"rules\": [" NO_LOG ", " NO_PUSH ", " KIND "]}"
#define STEP(session, step) "{\"session\": \"" session "\", \"step\": " step "}"
#define CALL(line) "{\"type\": \"call\", \"call\": {\"operation\": {\"type\": \"shell\", \"command\": \"" line "\"}}}"
#define DONE(file) "{\"type\": \"done\", \"outcome\": {}, \"call\": {\"operation\": {\"type\": \"edit\", \"files\": [" file "]}}}"
#define BAD_FILE "{\"path\": \"/srv/app/a.ts\", \"after\": \"console.log(1);\"}"
#define PUSH CALL("git push -f")

static const char PAYLOAD[] = "{\"hook_event_name\": \"PreToolUse\", \"session_id\": \"h\", \"tool_name\": \"Bash\","
                              " \"tool_input\": {\"command\": \"git push -f\"}}";
static const char SECRET[] = "{\"path\": \"a.ts\", \"after\": \"const password = \\\"hunter2-x9\\\";\\nsend(1);\"}";

// What a callback must be told, what it says, and how often it was called.
struct script {
    const char *told, *reply;
    int is_slow, calls;
};

static pthread_t caller;

static int respond(void *data, const char *request, abide_reply *reply) {
    struct script *script = data;
    REQUIRE(pthread_equal(pthread_self(), caller) && strstr(request, script->told) && !strstr(request, "hunter2"));
    script->calls++;
    if (script->is_slow) {
        long left = atol(strstr(request, "\"timeoutMs\":") + strlen("\"timeoutMs\":"));
        REQUIRE(0 < left && left <= 500);
        nanosleep(&(struct timespec){.tv_nsec = (left + 200) * 1000000}, NULL);
    }
    abide_reply_set(reply, script->reply);
    return 0;
}

static abide_engine *engine_with(const char *options, abide_functions functions) {
    abide_engine *engine;
    functions.size = sizeof functions;
    GIVES(abide_engine_new_with(options, &functions, &engine, &out), NULL);
    return engine;
}

static void sessions_are_judged_and_kept_apart(void) {
    abide_engine *engine = engine_with("{\"virtualRoot\": \"/srv/app\", " RULES "}", (abide_functions){0});
    GIVES(abide_check(engine, BAD_FILE, &out), "\"band\":\"act\",\"file\":\"a.ts\"");
    GIVES(abide_check(engine, "{\"path\": \"/etc/a.ts\", \"after\": \"\"}", &out), "outside the repository");
    GIVES(abide_handle(engine, STEP("a", DONE(BAD_FILE)), &out), "\"effect\":\"repair\"");
    GIVES(abide_handle(engine, STEP("b", DONE(BAD_FILE)), &out), "\"effect\":\"repair\"");
    GIVES(abide_handle(engine, STEP("b", DONE("{\"path\": \"b.ts\", \"replacements\": [[\"a\", \"b\"]]}")), &out),
          "its text is not known");

    GIVES(abide_lift_for(engine, "a", "{\"type\": \"for-session\", \"rule\": \"no-push\"}", &out), NULL);
    GIVES(abide_handle(engine, STEP("a", PUSH), &out), "\"effect\":\"proceed\"");
    GIVES(abide_handle(engine, STEP("b", PUSH), &out), "\"effect\":\"deny\"");
    GIVES(abide_handle(engine, STEP("a", "{\"type\": \"session-end\"}"), &out), "\"effect\":\"proceed\"");
    GIVES(abide_handle(engine, STEP("a", PUSH), &out), "\"effect\":\"deny\"");
    GIVES(abide_events(engine, &out), "\"kind\":\"override\"");
    GIVES(abide_log(engine, "{\"kind\": \"skip\", \"at\": \"\", \"reason\": \"ours\"}", &out), NULL);
    GIVES(abide_events(engine, &out), "\"reason\":\"ours\"}],\"unreadable\":0");

    GIVES(abide_handle_hook(engine, "claude", PAYLOAD, &out), "\"permissionDecision\":\"deny\"");
    GIVES(abide_handle_hook(engine, "claude", "{\"hook_event_name\": \"Other\"}", &out), NULL);
    REFUSES(abide_handle_hook(engine, "nobody", PAYLOAD, &out), "no such host");
    REFUSES(abide_review(engine, "{\"staged\": true}", &out), "no `directory`");
    REFUSES(abide_review(engine, "{}", &out), "exactly one of");
    GIVES(abide_root(engine, &out), "null");
    abide_engine_free(engine);
}

static void a_late_answer_is_dropped(void) {
    static const char options[] =
        "{\"editTimeoutMs\": 500, \"approvalTimeoutMs\": 500, \"permissions\": {}, \"modelName\": \"m\", " RULES "}";
    struct script script = {.told = "\"timeoutMs\":", .is_slow = 1, .reply = "{}"};
    abide_engine *engine = engine_with(options, (abide_functions){.data = &script, .judge = respond, .approver = respond});
    GIVES(abide_check(engine, "{\"path\": \"a.txt\", \"after\": \"Go.\"}", &out), "the judge did not answer in time");
    script.reply = "\"once\"";
    GIVES(abide_handle(engine, STEP("s", CALL("git push")), &out), "\"effect\":\"deny\"");
    abide_engine_free(engine);

    script.reply = "{\"probabilities\": [0]}";
    engine = engine_with(options, (abide_functions){.data = &script, .model = respond});
    GIVES(abide_check(engine, "{\"path\": \"a.py\", \"after\": \"send(1)\"}", &out), "did not answer in time");
    abide_engine_free(engine);
}

static void a_model_sees_no_secret_and_is_asked_once(void) {
    struct script script = {.told = "send(1);", .reply = "{\"probabilities\": [0.9]}"};
    abide_engine *engine = engine_with("{\"modelName\": \"m\", " RULES "}", (abide_functions){.data = &script, .model = respond});
    for (int round = 0; round < 3; round++) {
        GIVES(abide_check(engine, SECRET, &out), "\"ruleId\":\"kind\",\"probability\":0.9");
    }
    REQUIRE(script.calls == 1);
    script.reply = "{\"busyMs\": 60000}";
    GIVES(abide_check(engine, "{\"path\": \"b.ts\", \"after\": \"send(1);\"}", &out), "asked too often");
    abide_engine_free(engine);
}

static void hints_are_reworded(void) {
    abide_engine *engine = engine_with("{\"reword\": {\"allow\": \"Press Skip ({rule}).\"}, " RULES "}", (abide_functions){0});
    GIVES(abide_handle(engine, STEP("s", PUSH), &out), "Press Skip (no-push).");
    abide_engine_free(engine);

    struct script script = {.told = "\"command\":", .reply = "Ask an admin."};
    engine = engine_with("{" RULES "}", (abide_functions){.data = &script, .reword = respond});
    GIVES(abide_handle(engine, STEP("s", PUSH), &out), "Ask an admin.");
    abide_engine_free(engine);
}

static void a_reader_is_called_back(void) {
    struct script script = {
        .told = "Paketmanager",
        .reply = "{\"at\": \"AGENTS.md:1\", \"name\": \"pnpm\", \"command\": {\"commands\": [\"npm\"]},"
                 " \"bad\": \"npm i\", \"ok\": \"pnpm i\"}\n{\"read\": \"AGENTS.md:1\"}",
    };
    abide_engine *engine = engine_with("{\"instructions\": {\"AGENTS.md\": \"Paketmanager ist pnpm.\"}}", (abide_functions){0});
    REFUSES(abide_read(engine, NULL, NULL, NULL, &out), "reader: it is NULL");
    REFUSES(abide_read_by(engine, "server", 0, NULL, &out), "names no server");
    GIVES(abide_read(engine, respond, &script, NULL, &out), "\"failures\":[],\"requests\":0");
    GIVES(abide_plain_words(engine, "pnpm", &out), "`npm`");
    GIVES(abide_prove(engine, NULL, &out), "[]");
    abide_engine_free(engine);
}

static void a_repository_is_reviewed_and_trusted(void) {
    abide_engine *engine = engine_with("{\"directory\": \".\"}", (abide_functions){0});
    GIVES(abide_review(engine, "{\"uncommitted\": true, \"paths\": [\"a.ts\"]}", &out), "\"band\":\"act\"");
    GIVES(abide_review(engine, "{\"staged\": true}", &out), "\"rules\":[]");
    GIVES(abide_review(engine, "{\"patch\": \"--- /dev/null\\n+++ b/b.py\\n@@ -0,0 +1 @@\\n+print(1)\\n\"}", &out),
          "\"band\":\"act\"");
    GIVES(abide_check_message(engine, "Fix it", &out), "\"sections\":");
    GIVES(abide_compile(engine, NULL, 0, &out), "\"saved\":false");
    GIVES(abide_adopt_repository(engine, &out), NULL);

    char *grants;
    REQUIRE(abide_grants(engine, &grants) == ABIDE_STATUS_OK && strstr(grants, "\"trusted\":false"));
    GIVES(abide_trust(engine, grants, &out), NULL);
    abide_string_free(grants);
    GIVES(abide_grants(engine, &out), "\"trusted\":true");
    REFUSES(abide_trust(engine, "[{\"text\": \"all\"}]", &out), "does not ask for this now");
    GIVES(abide_switch_mode(engine, "accept-edits", &out), NULL);
    REFUSES(abide_switch_mode(engine, "yolo", &out), "unknown variant `yolo`");
    abide_engine_free(engine);

    GIVES(abide_hook("{\"host\": \"claude\"}", PAYLOAD, &out), "\"permissionDecision\":\"deny\"");
    GIVES(abide_hook("{\"host\": \"claude\", \"environment\": {\"ABIDE_OFF\": \"1\"}}", PAYLOAD, &out), NULL);
    REFUSES(abide_hook("{}", PAYLOAD, &out), "missing field `host`");
}

int main(void) {
    caller = pthread_self();
    sessions_are_judged_and_kept_apart();
    a_late_answer_is_dropped();
    a_model_sees_no_secret_and_is_asked_once();
    hints_are_reworded();
    a_reader_is_called_back();
    a_repository_is_reviewed_and_trusted();
    puts("passed");
    return 0;
}
