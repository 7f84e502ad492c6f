/* The shared state, and the functions that use it under its lock. */
#include "rtmhost/routes/state.h"

struct state state = {.lock = SRWLOCK_INIT, .routing = &state.config};

bool state_has_interface(uint32_t index)
{
    AcquireSRWLockShared(&state.lock);
    const bool found = interfaces_find(&state.interfaces, index) != NULL;
    ReleaseSRWLockShared(&state.lock);
    return found;
}

uint32_t state_preference(enum family family, uint32_t protocol)
{
    AcquireSRWLockShared(&state.lock);
    const uint32_t preference = config_preference(&state.config, family, protocol);
    ReleaseSRWLockShared(&state.lock);
    return preference;
}

const struct protocol *state_find_protocol(uint32_t id)
{
    const struct protocol *found = NULL;

    AcquireSRWLockShared(&state.lock);
    for (size_t i = 0; i < state.protocols.count; i++) {
        const struct protocol *protocol = state.protocols.at[i];

        if (protocol->id == id && protocol_is_live(protocol) &&
            (!found || protocol->family == FAMILY_IPV4))
            found = protocol;
    }
    ReleaseSRWLockShared(&state.lock);
    return found;
}

void state_add_protocol(struct protocol *protocol)
{
    AcquireSRWLockExclusive(&state.lock);
    *ARRAY_ADD(&state.protocols) = protocol; /* NOLINT(bugprone-sizeof-expression) */
    ReleaseSRWLockExclusive(&state.lock);
}

void state_remove_protocol(enum family family, uint32_t id)
{
    size_t kept = 0;

    AcquireSRWLockExclusive(&state.lock);
    for (size_t i = 0; i < state.protocols.count; i++) {
        if (state.protocols.at[i]->family != family || state.protocols.at[i]->id != id)
            state.protocols.at[kept++] = state.protocols.at[i];
    }
    state.protocols.count = kept;
    ReleaseSRWLockExclusive(&state.lock);
}

void state_swap_config(struct config *config, bool on_trial)
{
    AcquireSRWLockExclusive(&state.lock);
    const struct config old = state.config;
    state.config = *config;
    *config = old;
    state.routing = on_trial ? config : &state.config;
    ReleaseSRWLockExclusive(&state.lock);
}

void state_end_trial(void)
{
    AcquireSRWLockExclusive(&state.lock);
    state.routing = &state.config;
    ReleaseSRWLockExclusive(&state.lock);
}

void state_set_interfaces(const struct interfaces *interfaces)
{
    AcquireSRWLockExclusive(&state.lock);
    interfaces_free(&state.interfaces);
    state.interfaces = *interfaces;
    ReleaseSRWLockExclusive(&state.lock);
}
