/* Each dump has a socket of its own, because the kernel fits its pieces to that socket's reads. */
#include "rtm-run/netlink/dump.h"

#include <errno.h>
#include <linux/rtnetlink.h>

enum {
    PIECE_SIZES = 7,
    PIECE_SIZE_STEP = 1700,
};

static size_t header_size(uint16_t type)
{
    if (type == RTM_GETLINK)
        return sizeof(struct ifinfomsg);
    return type == RTM_GETADDR ? sizeof(struct ifaddrmsg) : sizeof(struct rtmsg);
}

void dump_start(struct dump *dump, struct dump_subject subject)
{
    static uint32_t dumps;
    _Alignas(struct nlmsghdr) uint8_t bytes[MAX_REQUEST_BYTES];
    struct nlmsghdr *request = mnl_nlmsg_put_header(bytes);
    struct rtgenmsg *head = mnl_nlmsg_put_extra_header(request, header_size(subject.type));
    int on = 1;

    *dump = (struct dump){.socket = netlink_open(0),
                          .piece_bytes = RECEIVE_BYTES - dumps++ % PIECE_SIZES * PIECE_SIZE_STEP};
    request->nlmsg_type = subject.type;
    request->nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP;
    head->rtgen_family = subject.family;
    if (subject.table) {
        mnl_socket_setsockopt(dump->socket, NETLINK_GET_STRICT_CHK, &on, sizeof on);
        mnl_attr_put_u32(request, RTA_TABLE, subject.table);
    }
    if (mnl_socket_sendto(dump->socket, request, request->nlmsg_len) < 0)
        die("cannot send to the kernel: %s", last_error());
}

void dump_cancel(struct dump *dump)
{
    if (dump->socket)
        mnl_socket_close(dump->socket);
    dump->socket = NULL;
}

/* Both an error and the regular end begin with a negative errno, or 0. */
static void finish(struct dump *dump, const struct nlmsghdr *last)
{
    const int32_t *code = mnl_nlmsg_get_payload(last);

    /* A table that was never used does not exist. */
    if (mnl_nlmsg_get_payload_len(last) >= sizeof *code && *code < 0 && *code != -ENOENT)
        dump->error = -*code;
    dump_cancel(dump);
}

bool dump_step(struct dump *dump, struct message_visitor *visitor)
{
    struct received received;
    int size = (int)mnl_socket_recvfrom(dump->socket, &received, dump->piece_bytes);

    if (size < 0) {
        dump->error = errno;
        dump_cancel(dump);
    }
    for (const struct nlmsghdr *message = (const struct nlmsghdr *)received.bytes;
         dump->socket && mnl_nlmsg_ok(message, size); message = mnl_nlmsg_next(message, &size)) {
        if (message->nlmsg_flags & NLM_F_DUMP_INTR)
            dump->error = EINTR;
        if (message->nlmsg_type < NLMSG_MIN_TYPE)
            finish(dump, message);
        else
            visitor->visit(visitor, message);
    }
    return dump->socket != NULL;
}

int32_t dump_whole(struct dump_subject subject, struct message_visitor *visitor)
{
    struct dump dump;

    dump_start(&dump, subject);
    while (dump_step(&dump, visitor)) {
    }
    return dump.error;
}
