/*
 * What the readers of other programs' files share: telling a title or a prompt from a mistyped
 * route, and listing the details that a route here cannot keep.
 */
#include "foreign.h"

#include <stdio.h>
#include <string.h>

void omissions_add(struct omissions *omissions, const char *name)
{
    const size_t size = sizeof omissions->names[0];

    for (size_t i = 0; i < omissions->count; i++) {
        if (strncmp(omissions->names[i], name, size - 1) == 0)
            return;
    }
    if (omissions->count < COUNT_OF(omissions->names))
        (void)snprintf(omissions->names[omissions->count++], size, "%s", name);
}

static size_t occurrences(const char *word, char c)
{
    size_t count = 0;
    for (; *word != '\0'; word++)
        count += *word == c;
    return count;
}

/* Whether the word looks like an address, valid or not. A date or a time of day does not. */
static bool resembles_address(const char *word)
{
    const size_t dots = occurrences(word, '.');
    const size_t colons = occurrences(word, ':');

    if (strstr(word, "::"))
        return true;
    if (!strpbrk(word, "0123456789"))
        return false;
    return dots >= 3 || colons > 3 || (dots + colons > 0 && occurrences(word, '/') == 1);
}

/*
 * Whether the word could be "default" mistyped: it has most of the letters, and about the length.
 */
static bool resembles_default(const char *word)
{
    char missing[] = "default";
    const size_t length = strlen(word);

    if (length < 5 || length > 9)
        return false;
    for (; *word != '\0'; word++) {
        char *letter = strchr(missing, to_lower(*word));
        if (letter)
            *letter = ' ';
    }
    return missing[0] == ' ' && missing[2] == ' ' && occurrences(missing, ' ') >= 5;
}

bool names_an_address(const struct words *words)
{
    for (size_t i = 0; i < words->count; i++) {
        if (resembles_address(words->at[i]))
            return true;
    }
    return false;
}

bool is_shell_prompt(const struct words *words)
{
    const char *first = words->at[0];
    const bool of_windows = word_is(first, "ps") || (is_letter(*first) && strstr(first, ":\\"));
    const bool of_unix = word_is(first, "$") || (strchr(first, '@') && strpbrk(first, ":$~"));

    if ((!of_windows && !of_unix) || names_an_address(words))
        return false;
    for (size_t i = 1; i < words->count; i++) {
        if (resembles_default(words->at[i]))
            return false;
    }
    return true;
}

bool could_be_route(const struct words *words)
{
    const char *first = words->at[0];
    const char *punctuation = strpbrk(first, ".:/");

    if (is_digit(*first) || (punctuation && punctuation[1] != '\0') || resembles_default(first))
        return true;
    for (size_t i = 1; i < words->count; i++) {
        if (is_digit(*words->at[i]) && attribute_named(words->at[i - 1]) != ATTRIBUTE_NONE)
            return true;
    }
    return names_an_address(words);
}
