#include "rtm-run/netlink/netlink.h"

#include <errno.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <unistd.h>

/*
 * While IPv6 routes change, a dump of them can skip some where one piece ends and the next begins.
 * So each dump is cut into pieces of another size, and two seldom skip the same route.
 */
enum {
    PIECE_SIZES = 7,
    PIECE_SIZE_STEP = 1700,
};

struct mnl_socket *netlink_open(uint32_t groups)
{
    struct mnl_socket *socket = mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC);
    int on = 1;

    if (!socket || mnl_socket_bind(socket, groups, MNL_SOCKET_AUTOPID) < 0)
        die("cannot open a netlink socket: %s", last_error());
    /* Refusals come with a reason, and without a copy of the request. Old kernels do without. */
    mnl_socket_setsockopt(socket, NETLINK_CAP_ACK, &on, sizeof on);
    mnl_socket_setsockopt(socket, NETLINK_EXT_ACK, &on, sizeof on);
    return socket;
}

void *netlink_begin(struct nlmsghdr *room, uint16_t type, size_t head_size)
{
    struct nlmsghdr *request = mnl_nlmsg_put_header(room);

    request->nlmsg_type = type;
    request->nlmsg_flags = NLM_F_REQUEST;
    return mnl_nlmsg_put_extra_header(request, head_size);
}

static void send_or_die(const struct mnl_socket *socket, const void *requests, size_t size)
{
    if (mnl_socket_sendto(socket, requests, size) < 0)
        die("cannot send to the kernel: %s", last_error());
}

/* The kernel does its work, and answers, inside the call that sends. It is silent about success. */
static ssize_t receive_answer(const struct mnl_socket *socket, union netlink_buffer *buffer)
{
    return recv(mnl_socket_get_fd(socket), buffer, sizeof *buffer, MSG_DONTWAIT);
}

int32_t netlink_request(struct mnl_socket *socket, union netlink_buffer *buffer)
{
    if (mnl_socket_sendto(socket, buffer, buffer->message.nlmsg_len) < 0)
        return errno;

    const ssize_t size = receive_answer(socket, buffer);

    if (size < 0)
        return errno == EAGAIN ? 0 : errno;
    return mnl_cb_run(buffer, (size_t)size, 0, 0, NULL, NULL) == MNL_CB_ERROR ? errno : 0;
}

const struct nlattr *netlink_attribute(const struct nlmsghdr *message, size_t head_size,
                                       uint16_t type)
{
    const uint8_t *end = mnl_nlmsg_get_payload_tail(message);

    for (const struct nlattr *each = mnl_nlmsg_get_payload_offset(message, head_size);
         mnl_attr_ok(each, (int)(end - (const uint8_t *)each)); each = mnl_attr_next(each)) {
        if (mnl_attr_get_type(each) == type)
            return each;
    }
    return NULL;
}

struct prefix address_of_size(const void *bytes, size_t size)
{
    if (size != IPV4_BYTES && size != IPV6_BYTES)
        return (struct prefix){0};
    return address_from_bytes(size == IPV4_BYTES ? FAMILY_IPV4 : FAMILY_IPV6, bytes);
}

/* Netlink's requests no longer take the kernel's lock under which links change. This ioctl does. */
void netlink_await_changes(void)
{
    struct ifreq question = {.ifr_name = "lo"};
    const int asker = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);

    ioctl(asker, SIOCGIFADDR, &question);
    close(asker);
}

void batch_add(struct batch *batch)
{
    struct nlmsghdr *request = batch_room(batch);

    request->nlmsg_seq = batch->count++;
    batch->size += request->nlmsg_len;
}

static void pass_refusal(const struct nlmsghdr *answer, refusal_fn *refused, void *context)
{
    const struct nlmsgerr *error = mnl_nlmsg_get_payload(answer);
    const struct nlattr *reason = (answer->nlmsg_flags & NLM_F_ACK_TLVS)
                                      ? netlink_attribute(answer, sizeof *error, NLMSGERR_ATTR_MSG)
                                      : NULL;
    struct refusal refusal = {answer->nlmsg_seq, -error->error, NULL};

    if (reason && mnl_attr_validate(reason, MNL_TYPE_NUL_STRING) == 0)
        refusal.reason = mnl_attr_get_str(reason);
    refused(&refusal, context);
}

bool batch_send(struct batch *batch, struct mnl_socket *socket, refusal_fn *refused, void *context)
{
    union netlink_buffer answer;
    const uint32_t count = batch->count;
    bool complete = true;

    if (count == 0)
        return true;
    send_or_die(socket, batch->bytes, batch->size);
    batch->count = 0;
    batch->size = 0;
    for (;;) {
        const ssize_t size = receive_answer(socket, &answer);

        if (size < 0 && errno != ENOBUFS)
            return complete;
        if (size < 0)
            complete = false;
        else if (answer.message.nlmsg_type == NLMSG_ERROR && answer.message.nlmsg_seq < count)
            pass_refusal(&answer.message, refused, context);
    }
}

/* The kernel fits the pieces to the socket's largest read so far, so this sizes the first too. */
static void size_pieces(const struct dump *dump)
{
    union netlink_buffer buffer;

    netlink_begin(&buffer.message, NLMSG_NOOP, 0);
    buffer.message.nlmsg_flags |= NLM_F_ACK;
    send_or_die(dump->socket, &buffer, buffer.message.nlmsg_len);
    mnl_socket_recvfrom(dump->socket, &buffer, dump->piece_bytes);
}

void dump_start(struct dump *dump, struct nlmsghdr *request, bool is_filtered, message_fn *visit,
                void *context)
{
    static uint32_t dumps;

    *dump = (struct dump){.visit = visit,
                          .context = context,
                          .socket = netlink_open(0),
                          .piece_bytes = RECEIVE_BYTES - dumps++ % PIECE_SIZES * PIECE_SIZE_STEP};
    if (is_filtered)
        mnl_socket_setsockopt(dump->socket, NETLINK_GET_STRICT_CHK, &(int){1}, sizeof(int));
    size_pieces(dump);
    request->nlmsg_flags |= NLM_F_DUMP;
    send_or_die(dump->socket, request, request->nlmsg_len);
}

void dump_cancel(struct dump *dump)
{
    if (dump->socket)
        mnl_socket_close(dump->socket);
    dump->socket = NULL;
}

/* Both an error and the regular end begin with a negative errno, or 0. */
static void take_end(struct dump *dump, const struct nlmsghdr *last)
{
    const int32_t *code = mnl_nlmsg_get_payload(last);

    /* A filter may name a table that was never used, and so does not exist. */
    if (mnl_nlmsg_get_payload_len(last) >= sizeof *code && *code < 0 && *code != -ENOENT)
        dump->error = -*code;
    dump_cancel(dump);
}

/* mnl_cb_run would drop the rest of an interrupted dump, which is still worth having. */
bool dump_step(struct dump *dump)
{
    union netlink_buffer piece;
    int size = (int)mnl_socket_recvfrom(dump->socket, &piece, dump->piece_bytes);

    if (size < 0) {
        dump->error = errno;
        dump_cancel(dump);
    }
    for (const struct nlmsghdr *message = &piece.message;
         dump->socket && mnl_nlmsg_ok(message, size); message = mnl_nlmsg_next(message, &size)) {
        if (message->nlmsg_flags & NLM_F_DUMP_INTR)
            dump->error = EINTR;
        if (message->nlmsg_type < NLMSG_MIN_TYPE)
            take_end(dump, message);
        else
            dump->visit(message, dump->context);
    }
    return dump->socket != NULL;
}

int32_t dump_finish(struct dump *dump)
{
    while (dump_step(dump)) {
    }
    return dump->error;
}
