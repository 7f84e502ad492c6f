#include "rtm-run/owner/records.h"

#include <string.h>

#include "rtm-run/netlink/kroute.h"
#include "rtm-run/owner/lock.h"

struct reader {
    record_fn *visit;
    void *context;
};

static void take_route(const struct kroute *kroute, void *context)
{
    const struct reader *reader = context;
    struct record record = {kroute->table, kroute->protocol, .value = kroute->metric};

    memcpy(&record.key, kroute->prefix.bytes, sizeof record.key);
    if (kroute->type == RTN_THROW && is_protocol_of_runs(kroute->protocol))
        reader->visit(&record, reader->context);
}

int32_t for_each_record(enum record_table table, record_fn *visit, void *context)
{
    return for_each_route(FAMILY_IPV4, table, take_route, &(struct reader){visit, context});
}

static int32_t change(struct mnl_socket *socket, enum request_kind kind,
                      const struct record *record)
{
    const struct krt_params params = {
        .table = record->table, .metric = record->value, .protocol = record->protocol};
    const struct prefix address = address_from_bytes(FAMILY_IPV4, &record->key);
    union netlink_buffer buffer;

    kroute_put(&buffer.message, kind, &params, &address, &(struct nexthops){.type = ROUTE_NONE});
    /* Several runs may write the same record, each with its own number. */
    buffer.message.nlmsg_flags &= (uint16_t)~NLM_F_EXCL;
    return netlink_request(socket, &buffer);
}

int32_t record_write(struct mnl_socket *socket, const struct record *record)
{
    return change(socket, REQUEST_ADD, record);
}

void record_remove(struct mnl_socket *socket, const struct record *record)
{
    change(socket, REQUEST_DELETE, record);
}
