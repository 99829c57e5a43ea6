// The C interface under bad input, failing callbacks and eight threads. It runs under valgrind.

#include <pthread.h>
#include <stdatomic.h>

#include "expect.h"

static const char OPTIONS[] = "{\"permissions\": {}, \"rubric\": {\"version\": 2, \"rules\": [" NO_LOG ", " KIND "]}}";
static const char EDIT[] = "{\"path\": \"a.ts\", \"after\": \"console.log(1);\"}";
static const char BROKEN[] = "\"ruleId\":\"no-log\",\"probability\":1.0,\"band\":\"act\"";
static const char PUSH[] = "{\"session\": \"s\", \"attendance\": \"watching\", \"step\": {\"type\": \"call\","
                           " \"call\": {\"id\": \"1\", \"operation\": {\"type\": \"shell\", \"command\": \"git push\"}}}}";

// What the callbacks do, and what the engine must then say.
struct script {
    int code;
    const char *reply, *expected;
};

static struct script script;
static atomic_int events;

static int respond(void *data, const char *request, abide_reply *reply) {
    const struct script *given = data;
    REQUIRE(strstr(request, "\"addedLines\":[[1,\"console.log(1);\"]]") || strstr(request, "\"command\":\"git push\""));
    abide_reply_set(reply, given->reply);
    return given->code;
}

static void count(void *data, const char *event) {
    REQUIRE(data == &script && strstr(event, "\"kind\":"));
    events++;
}

static void bad_options_make_no_engine(void) {
    static const char *const cases[][2] = {
        {NULL, "options: it is NULL"},
        {"", "options: EOF"},
        {"{\"instrutions\": {}}", "unknown field `instrutions`"},
        {"{\"editTimeoutMs\": -1}", "line 1 column"},
        {"{\"directory\": \"\xff\"}", "not UTF-8 at byte 15"},
        {"{\"rubric\": {\"version\": 2, \"rules\": [{\"id\": \"x\"}]}}", "rubric: rule \"x\""},
        {"{\"permissions\": {\"mode\": \"yolo\"}}", "permissions: \"mode\""},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        abide_engine *engine = (abide_engine *)&script;
        REFUSES(abide_engine_new(cases[i][0], NULL, &engine, &out), cases[i][1]);
        REQUIRE(engine == NULL);
    }
    REFUSES(abide_engine_new("{}", NULL, NULL, &out), "engine: it is NULL");
}

static void bad_arguments_are_named(const abide_engine *engine) {
    REFUSES(abide_rules(NULL, &out), "engine: it is NULL");
    REFUSES(abide_check(engine, NULL, &out), "change: it is NULL");
    REFUSES(abide_check(engine, "{\"path\": \"a\", \"afer\": \"\"}", &out), "unknown field `afer`");
    REFUSES(abide_check(engine, "{\"path\": \"a\", \"\\u0000\": 1}", &out), "unknown field `\\0`");
    REFUSES(abide_check(engine, "{\"after\": \"\", \"path\": \"\"}", &out), "it needs a `path`");
    REFUSES(abide_handle(engine, "{\"session\": \"s\", \"backgrund\": []}", &out), "unknown field `backgrund`");
    REFUSES(abide_review(engine, "{\"changes\": [], \"only\": \"call\"}", &out), "`only` must be");
    REFUSES(abide_check_command(engine, "ls", "\xc3", &out), "folder: it is not UTF-8");
    REFUSES(abide_handle(engine, "{\"session\": \"s\"}", &out), "missing field `step`");
    REFUSES(abide_handle(engine, "[]", &out), "must be a JSON object");
    REFUSES(abide_lift(engine, "{\"type\": \"for-turn\", \"rule\": \"none\"}", &out), "no rule \"none\"");
    REQUIRE(abide_check(engine, "{", NULL) == ABIDE_STATUS_INVALID);

    static char deep[100001];
    memset(deep, '[', sizeof deep - 1);
    REFUSES(abide_handle(engine, deep, &out), "recursion limit");

    abide_engine_free(NULL);
    abide_string_free(NULL);
    abide_reply_set(NULL, "");
}

static void callbacks_answer_or_fail(const abide_engine *engine) {
    static const struct script judges[] = {
        {0, "{\"findings\": [{\"ruleId\": \"kind\", \"probability\": 0.6}]}", "\"probability\":0.6,\"band\":\"flag\""},
        {0, "{}", "\"ruleId\":\"kind\",\"probability\":0.0"},
        {1, "out of tokens", "the judge failed: out of tokens"},
        {7, NULL, "the judge failed: it returned 7"},
        {0, NULL, "it set no reply"},
        {0, "\xff", "its reply is not UTF-8"},
        {0, "{\"findings\": [", "its reply cannot be read"},
    };
    for (size_t i = 0; i < sizeof judges / sizeof *judges; i++) {
        script = judges[i];
        GIVES(abide_check(engine, EDIT, &out), script.expected);
    }
    static const struct script approvers[] = {
        {1, "no display", "the approver failed: no display"},
        {0, "\"yes\"", "\"effect\":\"deny\""},
        {0, "null", "nobody can be asked"},
        {0, "\"once\"", "\"effect\":\"proceed\""},
    };
    for (size_t i = 0; i < sizeof approvers / sizeof *approvers; i++) {
        script = approvers[i];
        GIVES(abide_handle(engine, PUSH, &out), script.expected);
    }
    REQUIRE(events > 0);
}

static void *work(void *engine) {
    for (int round = 0; round < 3; round++) {
        GIVES(abide_check(engine, EDIT, &out), BROKEN);
        GIVES(abide_check_command(engine, "ls", NULL, &out), "\"phase\":\"call\"");
        GIVES(abide_rules(engine, &out), "\"id\":\"kind\"");
        GIVES(abide_lift(engine, "{\"type\": \"resume\"}", &out), NULL);
    }
    return NULL;
}

static void eight_threads_share(abide_engine *engine) {
    pthread_t threads[8];
    script = (struct script){.reply = "{}"};
    for (int i = 0; i < 8; i++) {
        REQUIRE(pthread_create(&threads[i], NULL, work, engine) == 0);
    }
    for (int i = 0; i < 8; i++) {
        REQUIRE(pthread_join(threads[i], NULL) == 0);
    }
}

static void a_model_reads_the_rules(void) {
    static const char reply[] = "{\"at\": \"AGENTS.md:1\", \"name\": \"pnpm\", \"command\": {\"commands\": [\"npm\"]},"
                                " \"bad\": \"npm i\", \"ok\": \"pnpm i\"}\n{\"read\": \"AGENTS.md:1\"}";
    abide_engine *engine;
    GIVES(abide_engine_new("{\"instructions\": {\"AGENTS.md\": \"Paketmanager ist pnpm.\"}}", NULL, &engine, &out), NULL);
    GIVES(abide_requests(engine, NULL, &out), "1| Paketmanager ist pnpm.");
    REFUSES(abide_requests(engine, "mine", &out), "layer: it must be");
    REFUSES(abide_answer(engine, "Sorry.", NULL, &out), "no reading");
    GIVES(abide_answer(engine, reply, "given", &out), "\"requests\":0");
    GIVES(abide_check_command(engine, "npm ci", NULL, &out), "\"band\":\"act\"");
    GIVES(abide_rubric(engine, NULL, &out), "readByModel");
    abide_engine_free(engine);
}

int main(void) {
    abide_callbacks callbacks = {.judge = respond, .approver = respond, .event_sink = count, .data = &script};
    abide_engine *engine;
    bad_options_make_no_engine();
    a_model_reads_the_rules();
    GIVES(abide_engine_new(OPTIONS, &callbacks, &engine, &out), NULL);
    bad_arguments_are_named(engine);
    callbacks_answer_or_fail(engine);
    eight_threads_share(engine);
    abide_engine_free(engine);
    puts("passed");
    return 0;
}
