/* Copies a protocol's data, and reads and writes the words of its settings. */
#include "rtmhost/config/data.h"

#include <string.h>

#define NO_BREAK_SPACE "\xC2\xA0"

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
        *LIST_ADD(&copy.settings) = setting;
    }
    return copy;
}

void data_free(struct data *data)
{
    for (size_t i = 0; i < data->settings.count; i++)
        LIST_CLEAR(&data->settings.at[i].words);
    LIST_CLEAR(&data->settings);
    LIST_CLEAR(&data->block);
}

static bool begins_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The same characters part words as on the file's other lines. */
static size_t separator_size(const char *text)
{
    if (begins_with(text, NO_BREAK_SPACE))
        return strlen(NO_BREAK_SPACE);
    return is_blank(*text) || *text == ',' || *text == ';';
}

static size_t bare_length(const char *text)
{
    size_t length = 0;

    while (!strchr("\"#", text[length]) && separator_size(&text[length]) == 0)
        length++;
    return length;
}

/* Taken as part of a password, these would give one that nobody meant. */
static bool begins_with_other_quote(const char *text)
{
    return *text == '\'' || begins_with(text, "\xE2\x80\x98") ||
           begins_with(text, "\xE2\x80\x9C") || begins_with(text, "\xE2\x80\x9E");
}

/* Each of these returns what follows the word, or NULL. */
static const char *read_bare(const char *text, struct bytes *words, struct problem *problem)
{
    const size_t length = bare_length(text);

    if (begins_with_other_quote(text)) {
        fail(problem, "only straight double quotes (\") can enclose a word");
    } else if (length == strlen(HIDDEN_WORD) && begins_with(text, HIDDEN_WORD)) {
        fail(problem, HIDDEN_WORD " stands for a secret that --check did not show: put it back");
    } else {
        bytes_append(words, text, length);
        return &text[length];
    }
    return NULL;
}

static const char *read_quoted(const char *text, struct bytes *words, struct problem *problem)
{
    for (text++; *text != '\0'; text++) {
        if (*text == '"' && *++text != '"')
            return text;
        *LIST_ADD(words) = (uint8_t)*text;
    }
    fail(problem, "a word has no closing quote");
    return NULL;
}

static bool read_words(const char *text, struct setting *setting, struct problem *problem)
{
    for (;;) {
        while (separator_size(text) > 0)
            text += separator_size(text);
        if (*text == '\0' || *text == '#')
            return true;

        const bool quoted = *text == '"';
        text = (quoted ? read_quoted : read_bare)(text, &setting->words, problem);
        if (!text)
            return false;
        if (*text != '\0' && separator_size(text) == 0 && !(quoted && *text == '#'))
            return fail(problem, "a word with # or \" in it needs quotes round all of it, "
                                 "and each \" inside written twice");
        *LIST_ADD(&setting->words) = '\0';
        setting->word_count++;
    }
}

bool data_add_setting(struct data *data, const char *text, uint32_t line, struct problem *problem)
{
    struct setting *setting = LIST_ADD(&data->settings);

    setting->line = line;
    return read_words(text, setting, problem);
}

void setting_word_append(char *text, size_t size, const char *word)
{
    if (*word != '\0' && word[bare_length(word)] == '\0' && !begins_with_other_quote(word) &&
        strcmp(word, HIDDEN_WORD) != 0) {
        text_append(text, size, "%s", word);
    } else {
        text_append(text, size, "\"");
        for (; *word != '\0'; word++)
            text_append(text, size, "%c%s", *word, *word == '"' ? "\"" : "");
        text_append(text, size, "\"");
    }
    text_make_printable(text);
}
