/*
 * In SETTINGS_TABLE, a record's key is the link's index, in network order. Its value has the enum
 * setting in its top byte, and what the setting was below that.
 *
 * Linux copies the forwarding of ALL_LINKS to every link. So the links that already forward are
 * written down before that switch goes on, and get their own values back after it goes off.
 */
#include "rtm-run/iphelper/link_settings.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text/printable.h"

enum {
    VALUE_BITS = 24,
    MAX_VALUE = (1 << VALUE_BITS) - 1,
};

static bool is_forwarding(enum setting setting)
{
    return setting == SETTING_IPV4_FORWARDING || setting == SETTING_IPV6_FORWARDING;
}

static bool is_master_switch(struct setting_key key)
{
    return is_forwarding(key.setting) && key.index == ALL_LINKS;
}

static struct setting_key master_of(enum setting setting)
{
    return (struct setting_key){setting == SETTING_REDIRECTS ? SETTING_IPV4_FORWARDING : setting,
                                ALL_LINKS};
}

static struct alteration *find(const struct settings *settings, struct setting_key key)
{
    struct alteration *each;

    LIST_FOREACH (each, &settings->alterations, link) {
        if (each->key.setting == key.setting && each->key.index == key.index)
            break;
    }
    return each;
}

static struct record record_of(const struct alteration *alteration, uint8_t protocol)
{
    return (struct record){SETTINGS_TABLE, protocol, htonl(alteration->key.index),
                           (uint32_t)alteration->key.setting << VALUE_BITS | alteration->original};
}

static void forget(struct alteration *alteration, struct mnl_socket *socket, uint8_t protocol)
{
    const struct record record = record_of(alteration, protocol);

    if (protocol != 0)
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

/* The switches for all links go first, since they overwrite the settings of each link. */
static void restore(struct alteration_list *alterations, struct mnl_socket *socket,
                    uint8_t protocol)
{
    for (uint32_t pass = 0; pass < 2; pass++) {
        const struct alteration *each;

        LIST_FOREACH (each, alterations, link) {
            if (is_master_switch(each->key) == (pass == 0) &&
                !apply(protocol, each->key, each->original) && errno != ENXIO) {
                const char *reason = last_error();

                say("cannot set %s back to %u: %s", setting_name(each->key).chars, each->original,
                    reason);
            }
        }
    }
    for (struct alteration *each = LIST_FIRST(alterations), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        forget(each, socket, protocol);
    }
}

static void take_record(const struct record *record, void *context)
{
    struct alteration_list *by_protocol = context;
    const uint32_t setting = record->value >> VALUE_BITS;

    if (setting < SETTING_MTU || setting > SETTING_REDIRECTS)
        return;

    struct alteration *left = allocate(sizeof *left);

    left->key = (struct setting_key){(enum setting)setting, ntohl(record->key)};
    left->original = record->value & MAX_VALUE;
    LIST_INSERT_HEAD(&by_protocol[record->protocol - FIRST_PROTOCOL], left, link);
}

void settings_recover(struct mnl_socket *socket, uint8_t own)
{
    struct alteration_list by_protocol[PROTOCOL_COUNT] = {0};

    for_each_record(SETTINGS_TABLE, take_record, by_protocol);
    for (uint8_t protocol = FIRST_PROTOCOL; is_protocol_of_runs(protocol); protocol++) {
        struct alteration_list *left = &by_protocol[protocol - FIRST_PROTOCOL];
        struct mnl_socket *lock =
            LIST_EMPTY(left) || protocol == own ? NULL : lock_protocol(protocol);

        if (lock || (protocol == own && !LIST_EMPTY(left))) {
            say("restored the forwarding or MTU that a killed rtm-run had changed");
            restore(left, socket, protocol);
        }
        if (lock)
            mnl_socket_close(lock);
        for (struct alteration *each = LIST_FIRST(left), *next; each; each = next) {
            next = LIST_NEXT(each, link);
            free(each);
        }
    }
}

uint32_t settings_read(const struct settings *settings, struct setting_key key)
{
    const struct alteration *pretended = find(settings, key);

    if (!pretended && is_forwarding(key.setting))
        pretended = find(settings, master_of(key.setting));
    return settings->kernel->dry_run && pretended ? pretended->wanted : setting_read(key);
}

/* What the setting would be without the run. */
static uint32_t original_of(const struct settings *settings, struct setting_key key)
{
    const struct alteration *known = find(settings, key);

    if (known)
        return known->original;
    return is_forwarding(key.setting) && find(settings, master_of(key.setting)) ? 0
                                                                                : setting_read(key);
}

static enum helper_status refuse(const struct settings *settings, struct setting_key key,
                                 uint32_t value, const char *reason)
{
    if (rate_limit_admit(&settings->kernel->rate_limit))
        say("a program may not set %s to %u: %s", setting_name(key).chars, value, reason);
    return HELPER_NOT_ALLOWED;
}

enum helper_status settings_check(const struct settings *settings, struct setting_key key,
                                  uint32_t value)
{
    if (value == settings_read(settings, key))
        return HELPER_DONE;
    if (key.setting == SETTING_MTU && (value < LEAST_IPV6_MTU || value > MAX_VALUE))
        return HELPER_BAD_MTU;
    if (key.setting == SETTING_MTU && !settings->kernel->rib->options->allows_mtu)
        return refuse(settings, key, value, "that takes --allow mtu");
    if (is_forwarding(key.setting) && !settings->kernel->rib->options->allows_forwarding)
        return refuse(settings, key, value, "that takes --allow forwarding");
    if (is_forwarding(key.setting) && value == 0 && original_of(settings, key) != 0)
        return refuse(settings, key, value, "it was on before, and others may depend on it");
    if (original_of(settings, key) > MAX_VALUE)
        return refuse(settings, key, value, "its value now is too large to be written down");
    return HELPER_DONE;
}

static struct alteration *write_down(struct settings *settings, struct setting_key key)
{
    const struct kernel *kernel = settings->kernel;
    struct alteration *known = find(settings, key);

    if (known)
        return known;
    known = allocate(sizeof *known);
    *known = (struct alteration){
        .key = key, .original = original_of(settings, key), .wanted = settings_read(settings, key)};
    LIST_INSERT_HEAD(&settings->alterations, known, link);

    const struct record record = record_of(known, kernel->owner.params.protocol);
    const int32_t error = kernel->dry_run ? 0 : record_write(kernel->socket, &record);

    if (error != 0)
        say("cannot write down %s in table %u, so it is not restored if this run is killed: %s",
            setting_name(key).chars, SETTINGS_TABLE, strerror(error));
    return known;
}

static void write_down_links(struct settings *settings, enum setting setting)
{
    const struct links *links = &settings->kernel->links;

    for (uint32_t i = 0; i <= links->count; i++) {
        const struct setting_key key = {setting, i < links->count ? links->at[i].index : NEW_LINKS};

        if (setting_read(key) != 0)
            write_down(settings, key);
    }
    if (setting == SETTING_IPV4_FORWARDING)
        write_down(settings, (struct setting_key){SETTING_REDIRECTS, ALL_LINKS});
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
    const struct kernel *kernel = settings->kernel;

    if (is_altered(find(settings, master_of(setting))))
        return;
    for (struct alteration *each = LIST_FIRST(&settings->alterations), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        if (!is_altered(each) && master_of(each->key.setting).setting == setting)
            forget(each, kernel->socket, kernel->owner.params.protocol);
    }
}

enum helper_status settings_change(struct settings *settings, struct setting_key key,
                                   uint32_t value)
{
    const bool moves_links = is_master_switch(key) && !settings->kernel->dry_run;
    enum helper_status status = settings_check(settings, key, value);

    if (status != HELPER_DONE || value == settings_read(settings, key))
        return status;
    if (moves_links && value != 0)
        write_down_links(settings, key.setting);

    struct alteration *alteration = write_down(settings, key);

    if (apply(settings->kernel->owner.params.protocol, key, value))
        alteration->wanted = value;
    else
        status = key.setting == SETTING_MTU && (errno == EINVAL || errno == ERANGE)
                     ? HELPER_BAD_MTU
                     : refuse(settings, key, value, last_error());
    if (moves_links && value == 0)
        put_links_back(settings, key.setting);
    forget_unaltered(settings, key.setting);
    return status;
}

void settings_undo(struct settings *settings, struct setting_key key)
{
    struct alteration *known = find(settings, key);

    if (!known)
        return;
    if (settings_read(settings, key) != known->original) {
        settings_change(settings, key, known->original);
    } else { /* somebody else has put it back */
        known->wanted = known->original;
        forget_unaltered(settings, key.setting);
    }
}

void settings_undo_all(struct settings *settings)
{
    restore(&settings->alterations, settings->kernel->socket,
            settings->kernel->owner.params.protocol);
}
