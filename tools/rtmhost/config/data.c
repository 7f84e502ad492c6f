/* Copies a protocol's data, and reads and writes the words of its settings. */
#include "rtmhost/config/data.h"

#include <string.h>

bool data_is_given(const struct data *data)
{
    return data->block.count > 0 || data->settings.count > 0;
}

struct data data_copy(const struct data *data)
{
    struct data copy = {
        .block = bytes_copy(&data->block), .line = data->line, .revision = data->revision};

    for (size_t i = 0; i < data->settings.count; i++) {
        struct setting setting = data->settings.at[i];

        setting.words = bytes_copy(&setting.words);
        *ARRAY_ADD(&copy.settings) = setting;
    }
    return copy;
}

void data_free(struct data *data)
{
    for (size_t i = 0; i < data->settings.count; i++)
        ARRAY_CLEAR(&data->settings.at[i].words);
    ARRAY_CLEAR(&data->settings);
    ARRAY_CLEAR(&data->block);
}

/* Taken as part of a password, a single or a curly quote would give one that nobody meant. */
static bool begins_with_other_quote(const char *text)
{
    return *text == '\'' || (strncmp(text, "\xE2\x80", 2) == 0 && text[2] != '\0' &&
                             strchr("\x98\x9C\x9E", text[2]));
}

bool data_add_setting(struct data *data, const char *text, uint32_t line, struct problem *problem)
{
    struct setting *setting = ARRAY_ADD(&data->settings);
    struct words words;
    const enum quoting quoting = words_split(text, DIALECT_SETTINGS, &words);

    setting->line = line;
    for (size_t i = 0; i < words.count; i++) {
        const bool is_bare = text[words.at[i] - words.storage] != '"';

        if (is_bare && begins_with_other_quote(words.at[i]))
            return fail(problem, "only straight double quotes (\") can enclose a word");
        if (is_bare && strcmp(words.at[i], HIDDEN_WORD) == 0)
            return fail(problem,
                        HIDDEN_WORD " stands for a secret that --check did not show: put it back");
        bytes_append(&setting->words, words.at[i], strlen(words.at[i]) + 1);
        setting->word_count++;
    }
    if (quoting == QUOTING_UNCLOSED)
        return fail(problem, "a word has no closing quote");
    return quoting == QUOTING_WHOLE ||
           fail(problem, "a word with # or \" in it needs quotes round all of it, "
                         "and each \" inside written twice");
}

void setting_word_append(char *text, size_t size, const char *word)
{
    bool is_quoted =
        *word == '\0' || begins_with_other_quote(word) || strcmp(word, HIDDEN_WORD) == 0;

    for (const char *at = word; *at != '\0'; at++)
        is_quoted |= delimiter_size(at, DIALECT_PLAIN) > 0;
    text_append(text, size, "%s", is_quoted ? "\"" : "");
    for (; *word != '\0'; word++)
        text_append(text, size, "%c%s", *word, *word == '"' ? "\"" : "");
    text_append(text, size, "%s", is_quoted ? "\"" : "");
    text_make_printable(text);
}
