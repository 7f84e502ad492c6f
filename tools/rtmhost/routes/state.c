/* Counts the holders of each configuration and list of interfaces. The current state is one. */
#include "rtmhost/routes/state.h"

static SRWLOCK lock = SRWLOCK_INIT;
static struct state current;

static struct state held(struct state state)
{
    state.config->holders++;
    state.routing->holders++;
    state.interfaces->holders++;
    return state;
}

struct state state_hold(void)
{
    AcquireSRWLockShared(&lock);
    const struct state state = held(current);
    ReleaseSRWLockShared(&lock);
    return state;
}

void state_release(struct state *state)
{
    if (!state->config)
        return;
    if (--state->config->holders == 0)
        config_free(state->config);
    if (--state->routing->holders == 0)
        config_free(state->routing);
    if (--state->interfaces->holders == 0)
        interfaces_free(state->interfaces);
    *state = (struct state){0};
}

static void replace(struct state next)
{
    struct state old = current;

    AcquireSRWLockExclusive(&lock);
    current = held(next);
    ReleaseSRWLockExclusive(&lock);
    state_release(&old);
}

void state_open(struct config *config)
{
    replace((struct state){config, config, allocate_zeroed(sizeof(struct interfaces))});
}

void state_set_config(struct config *config, bool on_trial)
{
    replace((struct state){config, on_trial ? current.routing : config, current.interfaces});
}

void state_set_interfaces(struct interfaces *interfaces)
{
    replace((struct state){current.config, current.routing, interfaces});
}

const struct config *state_config(void)
{
    AcquireSRWLockShared(&lock);
    const struct config *config = current.config;
    ReleaseSRWLockShared(&lock);
    return config;
}

bool state_has_interface(uint32_t index)
{
    AcquireSRWLockShared(&lock);
    const bool found = interfaces_find(current.interfaces, index) != NULL;
    ReleaseSRWLockShared(&lock);
    return found;
}

uint32_t state_preference(enum family family, uint32_t protocol)
{
    AcquireSRWLockShared(&lock);
    const uint32_t preference = config_preference(current.config, family, protocol);
    ReleaseSRWLockShared(&lock);
    return preference;
}
