#include "links.h"

#include <inttypes.h>
#include <stdio.h>

#include "lib/text/printable.h"
#include "print.h"

bool run_links_take(struct run_links *links, const struct control_record *record)
{
    if (record->kind == CONTROL_LINK)
        *ARRAY_ADD(&links->adapters) = record->link;
    else if (record->kind == CONTROL_ADDRESS)
        *ARRAY_ADD(&links->addresses) = record->address;
    return record->kind == CONTROL_LINK || record->kind == CONTROL_ADDRESS;
}

static const char *state_of(const struct helper_link *link)
{
    if (!(link->flags & HELPER_LINK_ENABLED))
        return "disabled";
    return link->flags & HELPER_LINK_CONNECTED ? "connected" : "disconnected";
}

static void print_traffic(const char *label, const struct helper_traffic *traffic)
{
    printf("    %-4s %" PRIu64 " packets, %" PRIu64 " bytes, %" PRIu64 " dropped\n", label,
           (uint64_t)traffic->packets, (uint64_t)traffic->bytes, (uint64_t)traffic->drops);
}

void run_links_print(const struct run_links *links)
{
    char alias[4 * HELPER_NAME_BYTES];

    if (links->adapters.count > 0)
        puts("\nAdapters:");
    for (size_t i = 0; i < links->adapters.count; i++) {
        const struct control_link *each = &links->adapters.at[i];

        printable_copy(alias, sizeof alias, each->link.alias);
        printf("  %s \"%s\" of ", escaped(each->link.linux_name).text, alias);
        print_source(&each->program);
        printf(": %s, MTU %u\n", state_of(&each->link), each->link.mtu);
        print_traffic("in", &each->link.in);
        print_traffic("out", &each->link.out);
    }
    if (links->addresses.count > 0)
        puts("\nAddresses:");
    for (size_t i = 0; i < links->addresses.count; i++) {
        const struct control_address *each = &links->addresses.at[i];

        printf("  %s/%u dev %s\n", address_to_text(&each->address.address).text,
               each->address.subnet_length, escaped(each->link).text);
    }
}

static json_object *traffic_json(const struct helper_traffic *traffic)
{
    json_object *object = new_object();

    put_number(object, "packets", traffic->packets);
    put_number(object, "bytes", traffic->bytes);
    put_number(object, "dropped", traffic->drops);
    return object;
}

static json_object *adapter_json(const struct control_link *adapter)
{
    json_object *object = new_object();

    put_text(object, "dev", adapter->link.linux_name);
    put_number(object, "index", adapter->link.index);
    put_text(object, "name", adapter->link.alias);
    put_text(object, "description", adapter->link.description);
    put(object, "source", source_json(&adapter->program));
    put_text(object, "state", state_of(&adapter->link));
    put_number(object, "mtu", adapter->link.mtu);
    put(object, "in", traffic_json(&adapter->link.in));
    put(object, "out", traffic_json(&adapter->link.out));
    return object;
}

void run_links_put(const struct run_links *links, json_object *status)
{
    json_object *adapters = new_array();
    json_object *addresses = new_array();

    for (size_t i = 0; i < links->adapters.count; i++)
        append(adapters, adapter_json(&links->adapters.at[i]));
    for (size_t i = 0; i < links->addresses.count; i++) {
        const struct control_address *each = &links->addresses.at[i];
        json_object *object = new_object();

        put_text(object, "address", address_to_text(&each->address.address).text);
        put_number(object, "length", each->address.subnet_length);
        put_text(object, "dev", each->link);
        append(addresses, object);
    }
    put(status, "adapters", adapters);
    put(status, "addresses", addresses);
}

void run_links_free(struct run_links *links)
{
    ARRAY_CLEAR(&links->adapters);
    ARRAY_CLEAR(&links->addresses);
}
