/*
 * The info blocks that the router manager hands over: one for the protocol, and one for each
 * interface that has any. These structures are their stored layout, so fields may only be added at
 * the end. A block may stop early, and a field that is missing or 0 takes its default.
 */
#ifndef RIP_SETTINGS_H
#define RIP_SETTINGS_H

#include "packet.h"

typedef enum {
    MODE_ACTIVE = 1,
    MODE_LISTEN = 2, /* learns routes and offers none */
    MODE_OFF = 3,
} Mode;

/* Whose routes are offered to neighbours. */
typedef enum {
    SOURCE_NONE = 0,
    SOURCE_RIP = 1,
    SOURCE_CONNECTED = 2,
    SOURCE_STATIC = 4,
    SOURCE_OTHER = 8,
    SOURCE_IMPORTED = 16, /* the kernel's and other processes', whatever their protocol */
} Source;

typedef struct {
    uint32_t mode; /* a Mode */
    uint32_t cost; /* added to the metric of what is learned there */
    Password password;
} InterfaceSettings;

typedef struct {
    uint32_t update_ms;
    uint32_t timeout_ms;
    uint32_t garbage_ms;
    uint32_t trigger_ms; /* the longest pause between two triggered updates */
    uint32_t sources;    /* a set of Source */
    uint32_t log_level;  /* a LogLevel */
    InterfaceSettings interface_defaults;
} Settings;

/* Each leaves its output alone if the block is bad. An interface's zeros stay zeros. */
Fault settings_parse(const uint8_t *block, size_t size, Settings *settings);
Fault interface_settings_parse(const uint8_t *block, size_t size, InterfaceSettings *settings);

InterfaceSettings interface_settings_or(InterfaceSettings own, const InterfaceSettings *defaults);

#endif
