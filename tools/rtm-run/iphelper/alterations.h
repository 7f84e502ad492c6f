/*
 * The settings that a run has changed, and their way back. What a setting was goes into a record
 * (owner/records.h) before it changes, so that the next run in the network namespace can restore
 * what a killed one has left.
 *
 * Runs read each other's records. One that wants a setting that another has changed takes over its
 * original value, and so *holds* the setting too. The last of the holders restores it.
 */
#ifndef RTM_RUN_IPHELPER_ALTERATIONS_H
#define RTM_RUN_IPHELPER_ALTERATIONS_H

#include "rtm-run/krt/kernel.h"
#include "rtm-run/netlink/sysctl.h"

enum {
    MAX_ORIGINAL = (1 << 24) - 1 /* that a record has room for */
};

struct alteration {
    LIST_ENTRY(alteration) link;
    struct setting_key key;
    uint32_t original;
    uint32_t wanted;
    uint8_t protocol; /* of its run; 0 for a dry one */
};

struct settings {
    struct kernel *kernel;
    LIST_HEAD(alteration_list, alteration) alterations;
};

/* Restores what killed runs have left. `own` is the caller's protocol number, or 0. */
void settings_recover(struct mnl_socket *socket, uint8_t own);

/* A dry run reads what it would have set. */
uint32_t settings_read(const struct settings *settings, struct setting_key key);
/* What the setting would be without any run. */
uint32_t settings_original(const struct settings *settings, struct setting_key key);
bool settings_other_run_holds(const struct settings *settings, struct setting_key key);

/* Asks for no permission. False with errno. */
bool settings_alter(struct settings *settings, struct setting_key key, uint32_t value);
/* Does nothing unless the run holds the setting. */
void settings_undo(struct settings *settings, struct setting_key key);
void settings_undo_all(struct settings *settings);

static inline bool is_forwarding(enum setting setting)
{
    return setting == SETTING_IPV4_FORWARDING || setting == SETTING_IPV6_FORWARDING;
}

#endif
