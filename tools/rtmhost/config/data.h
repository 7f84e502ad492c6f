/*
 * A protocol's data, for itself or for one interface: a block of bytes that only it understands, or
 * named settings from which it makes that block.
 */
#ifndef RTMHOST_CONFIG_DATA_H
#define RTMHOST_CONFIG_DATA_H

#include "lib/base/array.h"
#include "lib/text/text.h"

/* What --check prints for a secret. It is refused as a word, unless it is quoted. */
#define HIDDEN_WORD "<hidden>"

struct setting {
    uint32_t line;
    uint32_t word_count;
    struct bytes words; /* end to end, each with its NUL */
};

struct data {
    struct bytes block;
    struct {
        ARRAY_OF(struct setting);
    } settings;
    uint32_t line;     /* where it begins in the file, or 0 if it is from elsewhere */
    uint32_t revision; /* data of a higher revision is passed on, even with the same bytes */
};

bool data_is_given(const struct data *data);
struct data data_copy(const struct data *data);
void data_free(struct data *data);

/* Adds a line as a setting. A problem never shows a word of the line, which may be a secret. */
bool data_add_setting(struct data *data, const char *text, uint32_t line, struct problem *problem);

/* Appends a word so that data_add_setting reads it back, but for control characters. */
void setting_word_append(char *text, size_t size, const char *word);

#endif
