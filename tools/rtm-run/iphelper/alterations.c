/*
 * In SETTINGS_TABLE, a record's key is the link's index, in network order. Its value has the enum
 * setting in its top byte, and what the setting was below that.
 *
 * Linux copies the forwarding of ALL_LINKS to every link. So the links that already forward are
 * written down before that switch goes on, and get their own values back after it goes off.
 */
#include "rtm-run/iphelper/alterations.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/text/printable.h"

enum {
    VALUE_BITS = 24,
    ACCEPT_RA_AS_HOST = 1,
    ACCEPT_RA_ALWAYS = 2,
};

/* What the other runs have written down, live ones and killed ones. */
struct others {
    uint8_t own;
    struct alteration_list alterations;
};

static bool is_master_switch(struct setting_key key)
{
    return is_forwarding(key.setting) && key.index == ALL_LINKS;
}

static struct setting_key master_of(enum setting setting)
{
    if (setting == SETTING_ACCEPT_RA)
        return (struct setting_key){SETTING_IPV6_FORWARDING, ALL_LINKS};
    return (struct setting_key){setting == SETTING_REDIRECTS ? SETTING_IPV4_FORWARDING : setting,
                                ALL_LINKS};
}

static bool key_equal(struct setting_key a, struct setting_key b)
{
    return a.setting == b.setting && a.index == b.index;
}

static struct alteration *find(const struct alteration_list *alterations, struct setting_key key)
{
    struct alteration *each;

    LIST_FOREACH (each, alterations, link) {
        if (key_equal(each->key, key))
            break;
    }
    return each;
}

static struct record record_of(const struct alteration *alteration)
{
    return (struct record){SETTINGS_TABLE, alteration->protocol, htonl(alteration->key.index),
                           (uint32_t)alteration->key.setting << VALUE_BITS | alteration->original};
}

static void take_record(const struct record *record, void *context)
{
    struct others *others = context;
    const uint32_t setting = record->value >> VALUE_BITS;

    if (setting < SETTING_MTU || setting > SETTING_ACCEPT_RA || record->protocol == others->own)
        return;

    struct alteration *theirs = allocate(sizeof *theirs);

    theirs->key = (struct setting_key){(enum setting)setting, ntohl(record->key)};
    theirs->original = record->value & MAX_ORIGINAL;
    theirs->protocol = record->protocol;
    LIST_INSERT_HEAD(&others->alterations, theirs, link);
}

static void others_read(struct others *others, uint8_t own)
{
    *others = (struct others){.own = own};
    for_each_record(SETTINGS_TABLE, take_record, others);
}

static void others_free(const struct others *others)
{
    for (struct alteration *each = LIST_FIRST(&others->alterations), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        free(each);
    }
}

/* A link that forwarded before is written down only to be put back, and is not held. */
static bool is_live_hold(const struct alteration *theirs)
{
    return (theirs->key.setting == SETTING_MTU ||
            (is_forwarding(theirs->key.setting) && theirs->original == 0)) &&
           protocol_is_locked(theirs->protocol);
}

/* Whoever holds the switch for all links holds each setting that it changes. */
static bool others_hold(const struct others *others, struct setting_key key)
{
    const struct alteration *each;

    LIST_FOREACH (each, &others->alterations, link) {
        if ((key_equal(each->key, key) || key_equal(each->key, master_of(key.setting))) &&
            is_live_hold(each))
            return true;
    }
    return false;
}

/* For when the switch for all links has gone off. */
static void put_others_links_back(const struct others *others, enum setting setting)
{
    const struct alteration *each;

    LIST_FOREACH (each, &others->alterations, link) {
        if (others->own != 0 && each->key.setting == setting && is_live_hold(each))
            setting_write(each->key, 1);
    }
}

static void forget(struct alteration *alteration, struct mnl_socket *socket)
{
    const struct record record = record_of(alteration);

    if (alteration->protocol != 0)
        record_remove(socket, &record);
    LIST_REMOVE(alteration, link);
    free(alteration);
}

/* A dry run, which has the protocol number 0, only prints the change. */
static bool apply(uint8_t protocol, struct setting_key key, uint32_t value)
{
    char name[4 * sizeof(struct setting_name)];

    if (protocol != 0)
        return setting_write(key, value);
    printable_copy(name, sizeof name, setting_name(key).chars);
    printf("set %s to %u\n", name, value);
    fflush(stdout);
    return true;
}

static void restore_one(const struct alteration *alteration, const struct others *others)
{
    const struct setting_key key = alteration->key;

    if (others_hold(others, key))
        return;
    if (!apply(alteration->protocol, key, alteration->original) && errno != ENXIO) {
        const char *reason = last_error();

        say("cannot set %s back to %u: %s", setting_name(key).chars, alteration->original, reason);
    }
    if (is_master_switch(key))
        put_others_links_back(others, key.setting);
}

/*
 * Restores and forgets those of the alterations that have the number. The switches for all links go
 * first, since they overwrite the settings of each link.
 */
static void restore(struct alteration_list *alterations, struct mnl_socket *socket,
                    uint8_t protocol)
{
    const int turn = await_turn_among_runs();
    struct others others;

    others_read(&others, protocol);
    for (uint32_t pass = 0; pass < 2; pass++) {
        const struct alteration *each;

        LIST_FOREACH (each, alterations, link) {
            if (each->protocol == protocol && is_master_switch(each->key) == (pass == 0))
                restore_one(each, &others);
        }
    }
    for (struct alteration *each = LIST_FIRST(alterations), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        if (each->protocol == protocol)
            forget(each, socket);
    }
    others_free(&others);
    close(turn);
}

void settings_recover(struct mnl_socket *socket, uint8_t own)
{
    struct others all;
    const struct alteration *each;
    uint32_t places = 0;

    others_read(&all, 0);
    LIST_FOREACH (each, &all.alterations, link)
        places |= 1U << (each->protocol - FIRST_PROTOCOL);
    for (uint8_t protocol = FIRST_PROTOCOL; is_protocol_of_runs(protocol); protocol++) {
        if (!has_bit(places, (uint32_t)protocol - FIRST_PROTOCOL))
            continue;

        struct mnl_socket *lock = protocol == own ? NULL : lock_protocol(protocol);

        if (lock || protocol == own) {
            say("restored the forwarding or MTU that a killed rtm-run had changed");
            restore(&all.alterations, socket, protocol);
        }
        if (lock)
            mnl_socket_close(lock);
    }
    others_free(&all);
}

static uint8_t protocol_of(const struct settings *settings)
{
    return settings->kernel->owner.params.protocol;
}

uint32_t settings_read(const struct settings *settings, struct setting_key key)
{
    const struct alteration *pretended = find(&settings->alterations, key);

    if (!pretended && is_forwarding(key.setting))
        pretended = find(&settings->alterations, master_of(key.setting));
    return settings->kernel->dry_run && pretended ? pretended->wanted : setting_read(key);
}

static const struct alteration *find_anyones(const struct settings *settings,
                                             const struct others *others, struct setting_key key)
{
    const struct alteration *own = find(&settings->alterations, key);

    return own ? own : find(&others->alterations, key);
}

static uint32_t original_of(const struct settings *settings, const struct others *others,
                            struct setting_key key)
{
    const struct alteration *known = find_anyones(settings, others, key);

    if (known)
        return known->original;
    return is_forwarding(key.setting) && find_anyones(settings, others, master_of(key.setting))
               ? 0
               : setting_read(key);
}

uint32_t settings_original(const struct settings *settings, struct setting_key key)
{
    struct others others;

    others_read(&others, protocol_of(settings));

    const uint32_t original = original_of(settings, &others, key);

    others_free(&others);
    return original;
}

bool settings_other_run_holds(const struct settings *settings, struct setting_key key)
{
    struct others others;

    others_read(&others, protocol_of(settings));

    const bool is_held = others_hold(&others, key);

    others_free(&others);
    return is_held;
}

static struct alteration *write_down(struct settings *settings, const struct others *others,
                                     struct setting_key key)
{
    struct alteration *known = find(&settings->alterations, key);

    if (known)
        return known;

    const uint32_t original = original_of(settings, others, key);

    known = allocate(sizeof *known);
    *known = (struct alteration){
        .key = key, .original = original, .wanted = original, .protocol = protocol_of(settings)};
    LIST_INSERT_HEAD(&settings->alterations, known, link);

    const struct record record = record_of(known);
    const int32_t error = known->protocol ? record_write(settings->kernel->socket, &record) : 0;

    if (error != 0)
        say("cannot write down %s in table %u, so it is not restored if this run is killed: %s",
            setting_name(key).chars, SETTINGS_TABLE, strerror(error));
    return known;
}

/* Linux would delete the link's advertised default route when IPv6 forwarding goes on. */
static void keep_advertised_routes(struct settings *settings, const struct others *others,
                                   uint32_t index)
{
    const struct setting_key key = {SETTING_ACCEPT_RA, index};

    if (original_of(settings, others, key) != ACCEPT_RA_AS_HOST)
        return;
    write_down(settings, others, key);
    setting_write(key, ACCEPT_RA_ALWAYS);
}

static void write_down_links(struct settings *settings, const struct others *others,
                             enum setting setting)
{
    const struct links *links = &settings->kernel->links;

    for (uint32_t i = 0; i <= links->count; i++) {
        const struct setting_key key = {setting, i < links->count ? links->at[i].index : NEW_LINKS};

        if (original_of(settings, others, key) != 0)
            write_down(settings, others, key);
        else if (setting == SETTING_IPV6_FORWARDING && key.index != NEW_LINKS)
            keep_advertised_routes(settings, others, key.index);
    }
    if (setting == SETTING_IPV4_FORWARDING)
        write_down(settings, others, (struct setting_key){SETTING_REDIRECTS, ALL_LINKS});
}

static void put_links_back(const struct settings *settings, enum setting setting)
{
    const struct alteration *each;

    LIST_FOREACH (each, &settings->alterations, link) {
        if (!is_master_switch(each->key) && master_of(each->key.setting).setting == setting)
            setting_write(each->key, each->wanted);
    }
}

static bool is_altered(const struct alteration *alteration)
{
    return alteration && alteration->wanted != alteration->original;
}

/* A setting that is back at its old value is the administrator's again, and is not restored. */
static void forget_unaltered(struct settings *settings, enum setting setting)
{
    if (is_altered(find(&settings->alterations, master_of(setting))))
        return;
    for (struct alteration *each = LIST_FIRST(&settings->alterations), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        if (!is_altered(each) && master_of(each->key.setting).setting == setting)
            forget(each, settings->kernel->socket);
    }
}

static bool alter(struct settings *settings, const struct others *others, struct setting_key key,
                  uint32_t value)
{
    const bool moves_links = is_master_switch(key) && !settings->kernel->dry_run;
    const bool differs = value != settings_read(settings, key);

    if (!differs && !find(&others->alterations, key) &&
        !find(&others->alterations, master_of(key.setting)))
        return true;
    if (moves_links && value != 0)
        write_down_links(settings, others, key.setting);

    struct alteration *alteration = write_down(settings, others, key);
    const bool is_done = !differs || apply(alteration->protocol, key, value);
    const int error = errno;

    if (is_done)
        alteration->wanted = value;
    if (differs && moves_links && value == 0) {
        put_links_back(settings, key.setting);
        put_others_links_back(others, key.setting);
    }
    forget_unaltered(settings, key.setting);
    errno = error;
    return is_done;
}

bool settings_alter(struct settings *settings, struct setting_key key, uint32_t value)
{
    const int turn = await_turn_among_runs();
    struct others others;

    others_read(&others, protocol_of(settings));

    const bool is_done = alter(settings, &others, key, value);

    others_free(&others);
    close_keeping_errno(turn);
    return is_done;
}

void settings_undo(struct settings *settings, struct setting_key key)
{
    struct alteration *known = find(&settings->alterations, key);

    if (!known)
        return;

    const int turn = await_turn_among_runs();
    struct others others;

    others_read(&others, protocol_of(settings));
    if (others_hold(&others, key) || settings_read(settings, key) == known->original) {
        known->wanted = known->original;
        forget_unaltered(settings, key.setting);
    } else if (!alter(settings, &others, key, known->original)) {
        const char *reason = last_error();

        say("cannot set %s back: %s", setting_name(key).chars, reason);
    }
    others_free(&others);
    close(turn);
}

void settings_undo_all(struct settings *settings)
{
    if (!LIST_EMPTY(&settings->alterations))
        restore(&settings->alterations, settings->kernel->socket, protocol_of(settings));
}
