/*
 * What rtmtun.dll and rtmtap.sys say to rtm-run, after the greeting.
 *
 * A connection is one handle to an adapter. It begins with TUNNEL_CREATE or TUNNEL_OPEN, and an
 * adapter goes with the connection that created it. When an adapter goes for any reason, rtm-run
 * closes all its connections. No packet passes here: rings.h has their way.
 *
 * A question's code is a verb. The answer is any number of items, and then WIRE_END, whose code is
 * an enum tunnel_status. The next question must wait for that.
 */
#ifndef LIB_WIRE_TUNNEL_H
#define LIB_WIRE_TUNNEL_H

#include "lib/wire/helper.h"

/* The name of rtmtap.sys's control device, which answers once all earlier openings are done. */
#define TUNNEL_TAP_CONTROL "rtmtap"

enum {
    TUNNEL_PROGRAM_BYTES = 64,
    TUNNEL_MAC_BYTES = 6,
    TUNNEL_TAP_MTU = 1500,
};

/* The texts end with a NUL, and are meant as UTF-8. */
struct tunnel_adapter {
    uint32_t index;   /* in answers only */
    uint8_t guid[16]; /* in a question, zeros leave the choice to rtm-run */
    char alias[HELPER_NAME_BYTES];
    char description[HELPER_NAME_BYTES];
    /* These are for TUNNEL_CREATE. A TAP's rings carry Ethernet frames. */
    uint32_t is_tap;
    char program[TUNNEL_PROGRAM_BYTES]; /* for which a driver asks; or empty */
};

enum tunnel_file {
    TUNNEL_RINGS,
    TUNNEL_RECEIVE_BELL, /* the client reads it, and finds its end when the session is over */
    TUNNEL_SEND_BELL,    /* the client writes it */
    TUNNEL_FILE_COUNT,
};

/* The client opens each file as /proc/PORTER/fd/DESCRIPTOR, and then rings the pump's bell. */
struct tunnel_session {
    uint32_t porter;
    uint32_t descriptors[TUNNEL_FILE_COUNT];
};

enum tunnel_kind {
    TUNNEL_NOTHING = WIRE_FIRST_KIND,
    TUNNEL_ADAPTER,
    TUNNEL_RENAMED, /* an older adapter, which has had to give its alias up */
    TUNNEL_CAPACITY,
    TUNNEL_SESSION,
    TUNNEL_LEASE,
    TUNNEL_KIND_COUNT,
};

struct tunnel_message {
    struct frame frame;
    union {
        struct tunnel_adapter adapter;
        struct tunnel_session session;
        struct helper_address lease;
        uint32_t capacity; /* of each ring */
    };
};

enum tunnel_verb {
    /* These two take an adapter, and answer with it. The second finds a TUN by its alias. */
    TUNNEL_CREATE = 1,
    TUNNEL_OPEN,
    /* Is TUNNEL_NO_ADAPTER if the run has no TUN. */
    TUNNEL_FIND_ANY,
    /* Takes a capacity, and answers with the session. The link is connected until TUNNEL_STOP. */
    TUNNEL_START,
    TUNNEL_STOP,
    /* The rest are for a TAP. This one has Linux send to any next hop without asking for it. */
    TUNNEL_END_ARP,
    /* Takes a lease, in place of an earlier one. The link gets that address if its DHCP is on. */
    TUNNEL_OFFER_LEASE,
    TUNNEL_END_LEASE,
    TUNNEL_VERB_COUNT,
};

enum tunnel_status {
    TUNNEL_DONE,
    TUNNEL_NO_ADAPTER,
    TUNNEL_GUID_IN_USE,
    TUNNEL_HAS_SESSION,
    /* After these, rtm-run has said why. */
    TUNNEL_NAME_IN_USE,
    TUNNEL_NOT_ALLOWED,
    TUNNEL_DRY_RUN,
    TUNNEL_TOO_MANY,
    TUNNEL_FAILED,
    TUNNEL_STATUS_COUNT,
};

/* The item is zeroed, for the caller to fill in. */
struct tunnel_message tunnel_question(enum tunnel_verb verb);
void tunnel_mac_of(const uint8_t guid[16], uint8_t mac[TUNNEL_MAC_BYTES]);
/* These two give what is wrong with the frame, or NULL. */
const char *tunnel_check_question(const struct frame *frame);
const char *tunnel_check_answer(const struct frame *frame);

#endif
