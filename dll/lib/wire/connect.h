/* The Windows end of the wire: how a client finds its run, and gets a connection to it. */
#ifndef LIB_WIRE_CONNECT_H
#define LIB_WIRE_CONNECT_H

#include "lib/os/fifo.h"
#include "lib/wire/wire.h"

enum {
    /* The variable's folder, its twin in the prefix, and that of a run for the whole prefix. */
    WIRE_MAX_FOLDERS = 3,
    WIRE_FOLDER_BYTES = sizeof WIRE_RUNS + WIRE_MAX_FOLDER,
};

/* Where a client looks, and how far it has got. For one thread at a time. */
struct wire_search {
    bool has_variable;
    bool only_dry; /* the process is a dry run's, and must never reach a real one */
    bool blocking; /* the client's choice: whether a connection gets blocking ends */
    uint32_t folder_count;
    char folders[WIRE_MAX_FOLDERS][WIRE_FOLDER_BYTES]; /* in order of preference */
    uint32_t found;                                    /* the last one in which a run listened */
    uint64_t id;                                       /* 0 between handshakes */
    uint64_t began_ms;                                 /* of this handshake */
};

struct wire_connection {
    struct os_fifo up;
    struct os_fifo down;
    uint64_t id;
    bool imports;
};

enum wire_outcome {
    WIRE_CONNECTED,
    WIRE_UNANSWERED, /* a run is there, but slow or stopped; the next try goes on from here */
    WIRE_NO_RUN,
};

/* False if the process belongs to no run, alive or dead. */
bool wire_search_begin(struct wire_search *search);
/* Likewise for a process whose WIRE_VARIABLE is that, or is unset if that is empty. */
bool wire_search_for(struct wire_search *search, const char *channel);
/* A search of just one folder. */
void wire_search_in(struct wire_search *search, const char *parent, const char *name);
/* These two look for a run without disturbing it. A stopped one counts. */
bool wire_run_listens(struct wire_search *search);
bool wire_run_imports(struct wire_search *search);
/* Of the run that was last found. */
bool wire_run_is_dry(const struct wire_search *search);

/*
 * Asks for two FIFOs, waits so long for them, and sends the greeting. Once *hurry is set, it goes
 * on only while the handshake is young enough for a run that is well.
 */
enum wire_outcome wire_connect(struct wire_search *search, const struct greeting *greeting,
                               uint32_t patience_ms, const atomic_bool *hurry,
                               struct wire_connection *connection);
void wire_disconnect(const struct wire_connection *connection);
/*
 * Ends another thread's wait at the blocking end of a connection to the run that was last found, by
 * sending it a byte. The connection is of no more use then.
 */
void wire_interrupt(const struct wire_search *search, uint64_t id);

#endif
