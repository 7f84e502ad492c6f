/* The machine's interfaces at one moment. */
#ifndef RTMHOST_BASE_INTERFACES_H
#define RTMHOST_BASE_INTERFACES_H

#include "rtmhost/base/routing.h"

#include "lib/net/prefix_text.h"
#include "lib/router/entries.h"

enum {
    INTERFACE_NAME_SIZE = 128,
};

/* A friendly name, which is Linux's or a tunnel's own; in a configuration, also an index or a GUID.
 */
struct interface_name {
    char text[INTERFACE_NAME_SIZE];
};

/* A name as one word of a configuration file. */
struct interface_word {
    char text[INTERFACE_NAME_SIZE * sizeof "x1b"];
};

/* Addresses, each with the length of its subnet. */
struct addresses {
    ARRAY_OF(struct prefix);
};

struct interface {
    uint32_t index;
    struct interface_name name;
    char guid[GUID_TEXT_SIZE];
    uint32_t type;
    uint16_t access_type;
    uint16_t connection_type;
    uint32_t mtu;
    uint64_t speed;
    bool enabled;
    bool has_media;
    struct addresses addresses[FAMILY_COUNT]; /* none unless it is enabled and has media */
    uint32_t far_end;                         /* the peer of a /32 address, or 0 */
};

struct interfaces {
    ARRAY_OF(struct interface);
    _Atomic uint32_t holders; /* counted by routes/state.c */
};

/*
 * Fills a zeroed list on the heap, and returns a Windows error code. `previous` saves asking again
 * about what has not changed.
 */
DWORD interfaces_read(const struct interfaces *previous, struct interfaces *interfaces);
void interfaces_free(struct interfaces *interfaces);

/* Logs each change that protocols or routes depend on, and returns whether there is one. */
bool interfaces_log_changes(const struct interfaces *before, const struct interfaces *after);

const struct interface *interfaces_find(const struct interfaces *interfaces, uint32_t index);
const struct interface *interfaces_find_named(const struct interfaces *interfaces,
                                              const struct interface_name *name);

bool interface_is_named(const struct interface *interface, const struct interface_name *name);
bool interface_is_up(const struct interface *interface);

/* A byte that would end the word, or is a control character, is written as \xNN. */
struct interface_word interface_name_to_word(const struct interface_name *name);
bool interface_name_parse(const char *word, struct interface_name *name, struct problem *problem);
struct interface_name interface_name_of(const wchar_t *text);

static inline struct prefix host_of(struct prefix prefix)
{
    return address_from_bytes(prefix.family, prefix.bytes);
}

/* 0.0.0.0 or ::, which as a gateway means "on the link". */
static inline struct prefix zero_address(enum family family)
{
    return (struct prefix){.family = (uint8_t)family, .length = full_length(family)};
}

#endif
