/* The shared state, and the functions that use it under its lock. */
#include "state.h"

struct state state = {.lock = SRWLOCK_INIT};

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

void state_set_config(const struct config *config)
{
    AcquireSRWLockExclusive(&state.lock);
    config_free(&state.config);
    state.config = *config;
    ReleaseSRWLockExclusive(&state.lock);
}

void state_set_interfaces(const struct interfaces *interfaces)
{
    AcquireSRWLockExclusive(&state.lock);
    interfaces_free(&state.interfaces);
    state.interfaces = *interfaces;
    ReleaseSRWLockExclusive(&state.lock);
}
