/* The info blocks that the registry held at the start, with what MprAdmin calls have set since. */
#ifndef RTMHOST_CONFIG_SOURCES_H
#define RTMHOST_CONFIG_SOURCES_H

#include "rtmhost/base/interfaces.h"
#include "rtmhost/config/info_block.h"

struct stored_block {
    struct bytes bytes; /* sound, and perhaps empty */
    bool unreadable;    /* the registry has something there, but not a block */
};

struct stored_interface {
    struct interface_name name;
    struct stored_block blocks[FAMILY_COUNT];
};

struct stored {
    struct stored_block global[FAMILY_COUNT];
    struct stored_block client[FAMILY_COUNT]; /* for dial-in clients, and so only kept */
    struct {
        ARRAY_OF(struct stored_interface);
    } interfaces;
};

struct config;
struct protocol_config;

struct stored stored_copy(const struct stored *stored);
void stored_free(struct stored *stored);

/* Adds what `config` lacks from its own blocks. False if a protocol would lose data of its own. */
bool stored_take_all(struct config *config);

/* Gives a protocol its entries in the interfaces' blocks. */
void stored_take_interfaces(const struct stored *stored, struct protocol_config *protocol);

/* Reads the static routes and preferences again, after a change to the blocks. */
void stored_retake_manager_entries(struct config *config);

/* Whether an entry of one of the manager's own types can be used. */
bool stored_check_manager_entry(enum family family, const struct info_entry *entry,
                                struct problem *problem);

#endif
