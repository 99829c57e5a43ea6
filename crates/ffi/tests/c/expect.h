// What the C tests share.

#include <abide.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RULE(id, check) \
    "{\"id\": \"" id "\", \"text\": \"A rule.\", \"source\": {\"path\": \"AGENTS.md\"}, \"check\": " check "}"
#define NO_LOG RULE("no-log", "{\"type\": \"code\", \"calls\": [\"console.log\"]}")
#define KIND RULE("kind", "{\"type\": \"model\", \"question\": {\"type\": \"boolean\", \"instructions\": \"Rude?\"}}")

static _Thread_local char *out;

static void expect(int line, abide_status status, abide_status wanted, const char *text) {
    if (status != wanted || (text ? !out || !strstr(out, text) : out != NULL)) {
        fprintf(stderr, "line %d: wanted %d with %s, got %d with %s\n", line, wanted, text ? text : "NULL", status,
                out ? out : "NULL");
        exit(1);
    }
    abide_string_free(out);
}

#define GIVES(call, text) expect(__LINE__, call, ABIDE_STATUS_OK, text)
#define REFUSES(call, text) expect(__LINE__, call, ABIDE_STATUS_INVALID, text)
#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))
