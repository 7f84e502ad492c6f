/* Tells a title or a prompt from a mistyped route, and helps the formats to know their lines. */
#include <string.h>

#include "listing.h"

size_t find_word(const struct words *words, size_t from, const char *keywords)
{
    while (from < words->count && !word_is_among(words->at[from], keywords))
        from++;
    return from;
}

bool has_word(const struct words *words, const char *keywords)
{
    return find_word(words, 0, keywords) < words->count;
}

bool ends_with(const char *word, const char *end)
{
    const size_t length = strlen(word);
    return length >= strlen(end) && strcmp(&word[length - strlen(end)], end) == 0;
}

bool is_made_of(const char *word, const char *characters)
{
    return *word != '\0' && word[strspn(word, characters)] == '\0';
}

static size_t occurrences(const char *word, char c)
{
    size_t count = 0;
    for (; *word != '\0'; word++)
        count += *word == c;
    return count;
}

bool resembles_address(const char *word)
{
    const size_t dots = occurrences(word, '.');
    const size_t colons = occurrences(word, ':');

    if (strstr(word, "::"))
        return true;
    if (!strpbrk(word, "0123456789"))
        return false;
    return dots >= 3 || colons > 3 || (dots + colons > 0 && occurrences(word, '/') == 1);
}

/* A mistyped "default" has most of its letters, and about its length. */
bool resembles_default(const char *word)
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

static bool is_shell_prompt(const char *line, const struct words *words)
{
    const char *first = words->at[0];
    const bool of_windows = word_is(first, "ps") || (is_letter(*first) && strstr(first, ":\\"));
    const bool of_unix = ends_with(first, "$") || strstr(first, ":~") ||
                         (strchr(first, '@') && (strpbrk(first, ":$~[") || has_word(words, "% $")));
    /* As in edge1# and bird>. The word edge1 ends at the '#'. */
    const bool of_router = is_letter(*first) && !could_be_route(words) && !strpbrk(line, ",;\t") &&
                           !strchr(first, '|') &&
                           (line[strlen(first)] == '#' || ends_with(first, ">"));

    if (!of_windows && !of_unix && !of_router)
        return false;
    /* A command that lists routes may name some. */
    if (has_word(words, "show print list get-netroute") && !has_word(words, "add") &&
        !strpbrk(line, ",;"))
        return true;
    if (names_an_address(words))
        return false;
    for (size_t i = 1; i < words->count; i++) {
        if (resembles_default(words->at[i]))
            return false;
    }
    return true;
}

bool is_decoration(const char *line, const struct words *words)
{
    return !is_digit(*line) &&
           (is_made_of(line, "-=_*+|~`,; \t") || *line == '!' || strncmp(line, "//", 2) == 0 ||
            strncmp(line, "sep=", 4) == 0 ||
            (strncmp(line, "```", 3) == 0 && !strpbrk(line, ".:")) || is_shell_prompt(line, words));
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
