/* getopt_long sees a narrow, lower-case copy of the arguments. Values come from the originals. */
#include "command_line.h"

#include <string.h>
#include <wchar.h>

#include "lib/base/array.h"
#include "lib/text/wide.h"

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

/* Reads the next argument, and its value if it has one. Returns 0 if the argument is bad. */
static int next_argument(int count, wchar_t *const arguments[], char *folded[],
                         const struct option *option, const wchar_t **value,
                         struct problem *problem)
{
    const int at = optind;
    const char *word = folded[at];
    /* The '-' has operands returned in their turn, and the ':' reports a missing value quietly. */
    const int found = getopt_long(count, folded, "-:h", option, NULL);

    *value = arguments[at];
    if (strcmp(word, "-h") == 0 || strcmp(word, "/?") == 0)
        return ARGUMENT_HELP;
    if (found == ARGUMENT_OPERAND)
        return found;

    while (option->name && option->val != (found == ':' ? optopt : found))
        option++;
    if (!option->name || !is_spelt_out(word, option))
        return reject_argument(*value, problem);
    if (option->has_arg == no_argument)
        return found;
    if (found == ':' || *optarg == '\0')
        return fail(problem, "--%s needs a value", option->name);
    *value = optind == at + 2 ? arguments[at + 1] : wcschr(*value, L'=') + 1;
    return found;
}

bool command_line_read(int count, wchar_t *const arguments[], const struct option known[],
                       argument_handler *take, void *context, struct problem *problem)
{
    char **folded = allocate_zeroed(((size_t)count + 1) * sizeof *folded);
    bool valid = true;

    for (int i = 0; i < count; i++)
        folded[i] = _strlwr(or_exit(_strdup(to_narrow(arguments[i]).text)));
    while (valid && optind < count) {
        const wchar_t *value;
        const int argument = next_argument(count, arguments, folded, known, &value, problem);

        valid = argument != 0 && take(argument, value, context, problem);
    }
    for (int i = 0; i < count; i++)
        free(folded[i]);
    free(folded);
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
