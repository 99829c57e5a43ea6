// Prints the report for the current folder's repository: `verdicts change JSON` or `verdicts command LINE`.

#include <abide.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **words) {
    abide_engine *engine;
    char *out;
    if (count != 3 || abide_engine_new("{\"directory\": \".\"}", NULL, &engine, NULL) != ABIDE_STATUS_OK) {
        return 2;
    }
    abide_status status = strcmp(words[1], "change") == 0 ? abide_check(engine, words[2], &out)
                                                          : abide_check_command(engine, words[2], NULL, &out);
    puts(out);
    abide_string_free(out);
    abide_engine_free(engine);
    return (int)status;
}
