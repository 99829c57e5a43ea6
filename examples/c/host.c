// A C host that embeds Abide, with an approver of its own. The agent's moves are scripted.
//
//     cc host.c $(pkg-config --cflags --libs abide) -o host

#include <abide.h>
#include <stdio.h>

static const char OPTIONS[] =
    "{\"instructions\": {\"AGENTS.md\": \"- Never use `strcpy`.\"}, \"permissions\": {}}";

static const char EDIT[] =
    "{\"path\": \"src/pay.c\", \"after\": \"void keep(char *card) { strcpy(last, card); }\"}";

static const char PUSH[] =
    "{\"session\": \"example\", \"attendance\": \"watching\", \"step\": {\"type\": \"call\","
    " \"call\": {\"id\": \"1\", \"operation\": {\"type\": \"shell\", \"command\": \"git push\"}}}}";

// Where a real host would show a dialog.
static int ask(void *data, const char *question, abide_reply *reply) {
    fprintf(data, "question: %s\n", question);
    abide_reply_set(reply, "{\"refuse\": \"I will push it myself.\"}");
    return 0;
}

// `out` holds the result or, after a failure, its cause. Either way it is ours to free.
static abide_status show(const char *what, abide_status status, char **out) {
    printf("%s: status %d %s\n", what, status, *out ? *out : "");
    abide_string_free(*out);
    return status;
}

int main(void) {
    abide_functions functions = {.size = sizeof functions, .approver = ask, .data = stdout};
    abide_engine *engine;
    char *out;

    printf("Abide %s\n", abide_version());
    if (show("engine", abide_engine_new_with(OPTIONS, &functions, &engine, &out), &out) != ABIDE_STATUS_OK) {
        return 1;
    }
    show("mistake", abide_check(engine, "{\"path\": ", &out), &out);
    show("report", abide_check(engine, EDIT, &out), &out);
    show("decision", abide_handle(engine, PUSH, &out), &out);
    abide_engine_free(engine);
    return 0;
}
