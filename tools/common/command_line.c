/* getopt_long sees a narrow, lower-case copy of the arguments. Values come from the originals. */
#include "command_line.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "lib/text/wide.h"

bool command_line_open(struct command_line *line, int count, wchar_t *const arguments[],
                       const struct option known[], struct problem *problem)
{
    *line =
        (struct command_line){count, arguments, calloc((size_t)count + 1, sizeof(char *)), known};
    if (!line->folded)
        return fail(problem, "out of memory");
    for (int i = 0; i < count; i++) {
        struct narrow argument = to_narrow(arguments[i]);

        line->folded[i] = _strdup(_strlwr(argument.text));
        if (!line->folded[i])
            return fail(problem, "out of memory");
    }
    return true;
}

void command_line_close(struct command_line *line)
{
    for (int i = 0; line->folded && i < line->count; i++)
        free(line->folded[i]);
    free(line->folded);
}

bool reject_argument(const wchar_t *argument, struct problem *problem)
{
    return fail(problem, "unexpected '%.200s'", to_narrow(argument).text);
}

/* getopt_long takes abbreviations. This demands the whole name, and a value only where one fits. */
static bool is_spelt_out(const char *word, const struct option *option)
{
    const size_t length = strlen(option->name);
    const size_t typed = option->has_arg == no_argument ? strlen(word) : strcspn(word, "=");

    return typed == 2 + length && strncmp(&word[2], option->name, length) == 0;
}

int command_line_next(const struct command_line *line, const wchar_t **value,
                      struct problem *problem)
{
    const int at = optind;

    if (at >= line->count)
        return ARGUMENT_END;

    const char *word = line->folded[at];
    /* The '-' has operands returned in their turn, and the ':' reports a missing value quietly. */
    const int found = getopt_long(line->count, line->folded, "-:h", line->known, NULL);
    const struct option *option = line->known;

    *value = line->arguments[at];
    if (strcmp(word, "-h") == 0 || strcmp(word, "/?") == 0)
        return ARGUMENT_HELP;
    if (found == ARGUMENT_OPERAND)
        return found;

    while (option->name && option->val != (found == ':' ? optopt : found))
        option++;
    if (!option->name || !is_spelt_out(word, option)) {
        reject_argument(*value, problem);
        return ARGUMENT_BAD;
    }
    if (option->has_arg == no_argument)
        return found;
    if (found == ':' || *optarg == '\0') {
        fail(problem, "--%s needs a value", option->name);
        return ARGUMENT_BAD;
    }
    *value = optind == at + 2 ? line->arguments[at + 1] : wcschr(*value, L'=') + 1;
    return found;
}

bool command_line_read(int count, wchar_t *const arguments[], const struct option known[],
                       argument_handler *take, void *context, struct problem *problem)
{
    struct command_line line;
    const wchar_t *value = NULL;
    bool valid = command_line_open(&line, count, arguments, known, problem);

    while (valid && optind < count) {
        const int argument = command_line_next(&line, &value, problem);

        valid = argument != ARGUMENT_BAD && take(argument, value, context, problem);
    }
    command_line_close(&line);
    return valid;
}

bool arguments_to_words(int count, wchar_t *const arguments[], struct words *words,
                        struct problem *problem)
{
    size_t used = 0;

    words->count = 0;
    for (int i = 1; i < count; i++) {
        const struct narrow word = to_narrow(arguments[i]);
        const size_t size = strlen(word.text) + 1;

        if (used + size >= MAX_LINE || words->count == MAX_WORDS)
            return fail(problem, "the command is longer than %d bytes", MAX_LINE);
        words->at[words->count++] = memcpy(&words->storage[used], word.text, size);
        used += size;
    }
    return true;
}
