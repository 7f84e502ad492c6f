/*
 * Forwarding and MTUs, which a run changes only under --allow, and always restores. What a setting
 * was goes into a record (owner/records.h) before it changes, so that the next run in the network
 * namespace can restore what a killed one has left.
 */
#ifndef RTM_RUN_IPHELPER_LINK_SETTINGS_H
#define RTM_RUN_IPHELPER_LINK_SETTINGS_H

#include "rtm-run/krt/kernel.h"
#include "rtm-run/netlink/sysctl.h"

struct alteration {
    LIST_ENTRY(alteration) link;
    struct setting_key key;
    uint32_t original;
    uint32_t wanted;
};

struct settings {
    struct kernel *kernel;
    LIST_HEAD(alteration_list, alteration) alterations;
};

/* Restores what killed runs have left. `own` is the caller's protocol number, or 0. */
void settings_recover(struct mnl_socket *socket, uint8_t own);

/* A dry run reads what it would have set. */
uint32_t settings_read(const struct settings *settings, struct setting_key key);
/* HELPER_DONE if the setting has that value, or may be given it. A refusal is also logged. */
enum helper_status settings_check(const struct settings *settings, struct setting_key key,
                                  uint32_t value);
enum helper_status settings_change(struct settings *settings, struct setting_key key,
                                   uint32_t value);
/* Does nothing unless the run has changed the setting. */
void settings_undo(struct settings *settings, struct setting_key key);
void settings_undo_all(struct settings *settings);

#endif
