/* What each protocol has been told about each interface, and the calls that bring it up to date. */
#ifndef RTMHOST_PROTO_BINDINGS_H
#define RTMHOST_PROTO_BINDINGS_H

#include "rtmhost/proto/protocol.h"

struct binding {
    uint32_t index;
    struct interface_name name;
    wchar_t *guid; /* the protocol's to keep until DeleteInterface */
    struct info_buffer info;
    bool refused; /* the protocol refused `info`, and lacks the interface until it takes data */
    bool enabled;
    bool has_media;
    bool active;
    bool autostatic;
    bool updated;                 /* asked for an autostatic update since it became active */
    struct info_buffer addresses; /* the list last sent */
};

/* Follows the state. With `reloaded`, offers refused interfaces again, and makes updates due. */
void bindings_update(struct protocol *protocol, bool reloaded);

/* Asks for the autostatic updates that are due. */
void bindings_ask_for_updates(struct protocol *protocol);

void bindings_delete_all(struct protocol *protocol);
bool bindings_include(const struct protocol *protocol, uint32_t index);

#endif
