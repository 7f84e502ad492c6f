/*
 * Has each protocol that exports RtmGetProtocolSettings (rtmsettings.h) make its blocks from its
 * named settings, and check every block, before any of them is used.
 */
#ifndef RTMHOST_CONFIG_VALIDATE_H
#define RTMHOST_CONFIG_VALIDATE_H

#include <rtmsettings.h>

#include "rtmhost/config/config.h"

enum purpose {
    PURPOSE_RUN,
    PURPOSE_CHECK, /* a DLL that cannot be loaded only draws a note */
};

/* Both functions load the DLLs, and log each fault, by its line in the file if it has one. */
bool validate_config(struct config *config, enum purpose purpose);
bool validate_protocol(struct protocol_config *protocol, const wchar_t *file, enum purpose purpose);

/* The scope of `data`, which is the protocol's own or that of one of its interfaces. */
RTM_SETTINGS_SCOPE settings_scope(const struct protocol_config *protocol, const struct data *data);

#endif
