// Hosts that were compiled with a shorter or a longer abide_functions. It runs under valgrind.

#include "expect.h"

static const char OPTIONS[] = "{\"modelName\": \"m\", \"rubric\": {\"version\": 2, \"rules\": [" KIND "]}}";
static const char EDIT[] = "{\"path\": \"a.ts\", \"after\": \"send('Go away.');\"}";

static int model(void *data, const char *request, abide_reply *reply) {
    REQUIRE(data == OPTIONS && strstr(request, "Rude?"));
    abide_reply_set(reply, "{\"probabilities\": [0.9]}");
    return 0;
}

// On the heap, so that valgrind sees a read past its end.
static abide_functions *of_size(size_t size) {
    abide_functions whole = {.size = size, .data = (void *)OPTIONS, .model = model};
    return memcpy(calloc(1, size), &whole, size < sizeof whole ? size : sizeof whole);
}

static void gives(abide_functions *functions, const char *text) {
    abide_engine *engine;
    GIVES(abide_engine_new_with(OPTIONS, functions, &engine, &out), NULL);
    free(functions);
    GIVES(abide_check(engine, EDIT, &out), text);
    abide_engine_free(engine);
}

int main(void) {
    const size_t longer = sizeof(abide_functions) + 2 * sizeof(void *);
    gives(of_size(sizeof(abide_functions)), "\"probability\":0.9");
    gives(of_size(offsetof(abide_functions, reword)), "\"probability\":0.9");
    gives(of_size(longer), "\"probability\":0.9");
    gives(of_size(offsetof(abide_functions, model)), "\"unchecked\":[{");
    gives(NULL, "\"unchecked\":[{");

    abide_engine *engine;
    abide_functions *functions = of_size(longer);
    ((char *)functions)[longer - 1] = 1;
    REFUSES(abide_engine_new_with(OPTIONS, functions, &engine, &out), "only a later release knows");
    static const size_t odd[] = {0, sizeof(abide_functions) - 1, (size_t)-8};
    for (size_t i = 0; i < sizeof odd / sizeof *odd; i++) {
        functions->size = odd[i];
        REFUSES(abide_engine_new_with(OPTIONS, functions, &engine, &out), "set it to sizeof(abide_functions)");
        REQUIRE(engine == NULL);
    }
    functions->size = sizeof *functions;
    REFUSES(abide_engine_new_with("{}", functions, &engine, &out), "modelName");
    free(functions);
    puts("passed");
    return 0;
}
