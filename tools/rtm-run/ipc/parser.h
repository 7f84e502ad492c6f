/* Cuts a FIFO's bytes into messages, and trusts none of them, nor any request of rtmctl. */
#ifndef RTM_RUN_IPC_PARSER_H
#define RTM_RUN_IPC_PARSER_H

#include <stdbool.h>

#include "lib/net/prefix.h"
#include "lib/wire/control.h"

/* Ready when zeroed and given a version. */
struct parser {
    uint8_t version; /* 1 or 2 */
    struct mirror_message message;
    const char *fault; /* once set, nothing more is read */
    size_t held;       /* bytes of the message so far */
    bool greeted;
    bool resyncing;
    bool said_goodbye;
    uint8_t address_size; /* of the greeting, or in version 1 of the first prefix */
};

struct unread {
    const uint8_t *bytes;
    size_t size;
};

/*
 * The next valid message, in the form of version 2. NULL when the input is used up, or with `fault`
 * set.
 */
const struct mirror_message *parser_next(struct parser *parser, struct unread *input);

/* False if it is not valid. Gives its prefix. */
bool request_check(const struct control_request *request, struct prefix *prefix);

#endif
