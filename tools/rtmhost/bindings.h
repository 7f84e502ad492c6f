/* What each protocol has been told about each interface, and the calls that bring it up to date. */
#ifndef RTMHOST_BINDINGS_H
#define RTMHOST_BINDINGS_H

#include "protocol.h"

struct binding {
    uint32_t index;
    struct interface_name name;
    wchar_t *guid; /* the protocol's to keep until DeleteInterface */
    struct lent_info info;
    bool refused; /* AddInterface failed: it hears no more of this one until a reload */
    bool enabled;
    bool has_media;
    bool active;
    bool updated;               /* asked for an autostatic update since it became active */
    struct lent_info addresses; /* the list last sent */
};

/* With `reloaded`, also passes on changed data, and asks again for autostatic updates. */
void bindings_update(struct protocol *protocol, bool reloaded);

void bindings_delete_all(struct protocol *protocol);
bool bindings_include(const struct protocol *protocol, uint32_t index);

#endif
