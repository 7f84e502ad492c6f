/*
 * How a run with --all reaches a process whose table opened before there was a run. Such a process
 * has no thread to wait with, because most never get a run.
 *
 * It only leaves a `struct summons` in a named section. rtm-keeper.exe marks each that it finds as
 * called, and starts a thread in that process. The thread does nothing, but rtm.dll hears of it in
 * its DllMain. No code of the DLL is named from outside, so the DLL may be unloaded at any time.
 */
#ifndef LIB_WIRE_SUMMONS_H
#define LIB_WIRE_SUMMONS_H

#include <stdatomic.h>
#include <stdint.h>

/* The format takes the id of the process. */
#define SUMMONS_NAME "Global\\rtm-run summons %lu"

enum {
    SUMMONS_NAME_BYTES = sizeof SUMMONS_NAME + 8
};

enum summons_state {
    SUMMONS_UNWANTED,
    SUMMONS_AWAITED,
    SUMMONS_CALLED,
};

/* The same for both architectures. */
struct summons {
    uint64_t idle_routine; /* the address of a function of the system's, for the thread to run */
    atomic_uint state;     /* enum summons_state */
};

#endif
