/*
 * The requests that a running rtmhost answers, and their client. The layout is the same on x86 and
 * x64, so either may call either.
 *
 * The prefix's router is the rtmhost that runs as the service RemoteAccess, or without --config. It
 * listens on ADMIN_PIPE, a duplex pipe of messages. Every rtmhost also listens on a pipe that is
 * named after its configuration, for --reload and --stop. From before it reports that it runs until
 * it stops, an rtmhost always has an instance of its pipes open: to a client, no pipe means no
 * rtmhost, and a busy pipe means that it should wait.
 *
 * A connection carries one exchange: the client writes a request as one message, reads the reply as
 * one message, and closes. So a client's handles are only names, and outlive a restart. A client
 * may also close without writing, which is how it asks whether a router runs.
 *
 * Nothing that is set here is stored. A block is an info block (rtinfo.h), and the router trusts
 * none of it: a malformed request or block is ERROR_INVALID_PARAMETER, and changes nothing.
 */
#ifndef LIB_ROUTER_ADMIN_H
#define LIB_ROUTER_ADMIN_H

#include <assert.h>
#include <wchar.h>

#include "lib/router/block.h"

#define ADMIN_PIPE L"\\\\.\\pipe\\rtmhost-admin"

enum {
    ADMIN_VERSION = 1,
    ADMIN_MAX_BLOCK = 16 << 20, /* bytes, in either direction */
    ADMIN_NAME_SIZE = 258,      /* MAX_INTERFACE_NAME_LEN, a terminator and padding */

    /* The router drops a client that takes longer to send its request, or to take the reply. */
    ADMIN_CLIENT_MILLISECONDS = 5000,

    /* A client gives up after this long, with ERROR_TIMEOUT. Stopping a protocol may take 10 s. */
    ADMIN_ROUTER_MILLISECONDS = 30000,
};

/*
 * A get is answered with a block, which is an empty one if there is nothing to tell. It has every
 * entry that was stored or set, understood or not, because installers store what they fetched. A
 * running protocol's entry is what its GetGlobalInfo or GetInterfaceInfo gives.
 *
 * A set carries a block, and is answered once it has been applied. Each entry replaces the one of
 * its type, an entry of no bytes removes that, and a type with no entry is left alone. That goes
 * for static routes and preferences too. If an entry cannot be applied, the others still are, and
 * the status is the first failure's.
 */
enum admin_verb {
    /* A protocol's entry starts it, if it is installed and not running. Removing that stops it. */
    ADMIN_GET_GLOBAL = 1,
    ADMIN_SET_GLOBAL = 2,

    /* The block for dial-in clients. There are none, so it is only kept, and is replaced whole. */
    ADMIN_GET_CLIENT = 3,
    ADMIN_SET_CLIENT = 4,

    /*
     * A protocol's entry gives it the interface, and removing that takes the interface away. A name
     * that neither the machine nor the configuration has is ERROR_NO_SUCH_INTERFACE.
     */
    ADMIN_GET_INTERFACE = 5,
    ADMIN_SET_INTERFACE = 6,

    /*
     * The reply has one entry of MIB_IPFORWARDROWs: the best IPv4 route of each destination in the
     * table, once for each next hop.
     */
    ADMIN_GET_ROUTES = 7,

    /*
     * The reply has one entry: the lines that the reload logged, each with a NUL. The entry's type
     * is 1 if all of the new configuration is in effect, and otherwise 0.
     */
    ADMIN_RELOAD = 16,

    /* The process may end before its reply is read. */
    ADMIN_STOP = 17,
};

/* In a set, the block follows, and is the rest of the message. */
struct admin_request {
    uint32_t version;   /* another than ADMIN_VERSION is ERROR_REVISION_MISMATCH */
    uint32_t verb;      /* an enum admin_verb; another is ERROR_NOT_SUPPORTED */
    uint32_t transport; /* a TRANSPORT_ id; another is ERROR_UNKNOWN_PROTOCOL_ID */
    uint32_t block_size;
    uint32_t reserved; /* 0; it puts the block at a multiple of 8 */

    /* A friendly name or a GUID in braces, in UTF-16 and terminated. Empty for the other verbs. */
    uint16_t interface_name[ADMIN_NAME_SIZE];
};

/* After a get that succeeded, the block follows, and is the rest of the message. */
struct admin_reply {
    uint32_t status; /* what the MprAdmin call returns */
    uint32_t block_size;
};

static_assert(sizeof(struct admin_request) == 536, "the layout is fixed");
static_assert(sizeof(struct admin_reply) == 8, "the layout is fixed");

struct admin_call {
    enum admin_verb verb;
    uint32_t transport;
    const wchar_t *interface_name; /* NULL unless the verb is about an interface */
    const uint8_t *block;          /* for a set: sound, and no larger than ADMIN_MAX_BLOCK */
    const wchar_t *pipe;           /* NULL for ADMIN_PIPE */
    uint32_t milliseconds;         /* for the whole call; 0 for ADMIN_ROUTER_MILLISECONDS */
    void **process;                /* if not NULL, gets a handle to wait for the server's end */
};

bool admin_router_runs(void);

/*
 * Returns the reply's status, or RPC_S_UNKNOWN_IF if nobody listens. `answer` is NULL unless the
 * verb has a block for its reply. After NO_ERROR, it then holds a sound block.
 */
uint32_t admin_ask(const struct admin_call *call, uint8_t **answer);

/*
 * One read or write at either end of a pipe, which is given up with ERROR_TIMEOUT when
 * GetTickCount64 reaches `deadline`. `*size` becomes the number of bytes that passed.
 */
uint32_t admin_transfer(void *pipe, uint64_t deadline, bool is_write, void *data, uint32_t *size);

#endif
