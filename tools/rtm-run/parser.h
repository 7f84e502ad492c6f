/* Cuts a FIFO's bytes into messages, and trusts none of them. */
#ifndef RTM_RUN_PARSER_H
#define RTM_RUN_PARSER_H

#include <stdbool.h>

#include "wire/message.h"

/* Ready when zeroed. */
struct parser {
    struct mirror_message message;
    const char *fault; /* once set, nothing more is read */
    size_t held;       /* bytes of the message so far */
    bool greeted;
    bool resyncing;
    uint8_t address_size; /* of the stream's first prefix */
};

struct unread {
    const uint8_t *bytes;
    size_t size;
};

/* The next valid message. NULL when the input is used up, or with `fault` set. */
const struct mirror_message *parser_next(struct parser *parser, struct unread *input);

#endif
