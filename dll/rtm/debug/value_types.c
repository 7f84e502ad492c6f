/* Arguments that are numbers and flags. */
#include "core/access/cursor.h"
#include "rtm/debug/types.h"

enum {
    EXTENT_FLAGS = RTM_ENUM_NEXT | RTM_ENUM_RANGE,
    CHANGE_TYPES = RTM_CHANGE_TYPE_ALL | RTM_CHANGE_TYPE_BEST | RTM_CHANGE_TYPE_FORWARDING,
};

static const struct debug_name enum_flags[] = {
    {RTM_ENUM_START, "START"},         {RTM_ENUM_NEXT, "NEXT"},
    {RTM_ENUM_RANGE, "RANGE"},         {RTM_ENUM_OWN_ROUTES, "OWN_ROUTES"},
    {RTM_ENUM_OWN_DESTS, "OWN_DESTS"}, {0, NULL},
};
static const struct debug_name match_flags[] = {
    {RTM_MATCH_NONE, "NONE"},           {RTM_MATCH_OWNER, "OWNER"},
    {RTM_MATCH_NEIGHBOUR, "NEIGHBOUR"}, {RTM_MATCH_PREF, "PREF"},
    {RTM_MATCH_NEXTHOP, "NEXTHOP"},     {RTM_MATCH_INTERFACE, "INTERFACE"},
    {RTM_MATCH_FULL, "FULL"},           {0, NULL},
};
static const struct debug_name notify_flags[] = {
    {RTM_CHANGE_TYPE_ALL, "ALL"},
    {RTM_CHANGE_TYPE_BEST, "BEST"},
    {RTM_CHANGE_TYPE_FORWARDING, "FORWARDING"},
    {RTM_NOTIFY_ONLY_MARKED_DESTS, "ONLY_MARKED_DESTS"},
    {0, NULL},
};
static const struct debug_name route_change_flags[] = {
    {RTM_ROUTE_CHANGE_FIRST, "FIRST"},
    {RTM_ROUTE_CHANGE_NEW, "NEW"},
    {RTM_ROUTE_CHANGE_BEST, "BEST"},
    {0, NULL},
};
static const struct debug_name hop_change_flags[] = {{RTM_NEXTHOP_CHANGE_NEW, "NEW"}, {0, NULL}};
static const struct debug_name protocols[] = {
    {RTM_BEST_PROTOCOL, "BEST_PROTOCOL"}, {RTM_THIS_PROTOCOL, "THIS_PROTOCOL"}, {0, NULL}};
static const struct debug_name times[] = {{INFINITE, "INFINITE"}, {0, NULL}};
static const struct debug_name blocking_flags[] = {
    {RTM_RESUME_METHODS, "RESUME_METHODS"}, {RTM_BLOCK_METHODS, "BLOCK_METHODS"}, {0, NULL}};
static const struct debug_name no_names[] = {{0, NULL}};

static void show_views(struct debug_text *line, const struct debug_argument *argument)
{
    debug_add(line, "%s", argument->value ? debug_views((uint32_t)argument->value).chars : "ANY");
}

static void show_views_at(struct debug_text *line, const struct debug_argument *argument)
{
    uint32_t views;

    if (os_peek(&views, argument->value, sizeof views))
        debug_add(line, "[%s]", debug_views(views).chars);
}

/* Of what the pointer leads to, which is a structure's first member if not a plain number. */
static void show_flags_at(struct debug_text *line, const struct debug_argument *argument)
{
    uint32_t flags;

    if (os_peek(&flags, argument->value, sizeof flags))
        debug_add(line, "[%s]", debug_flags(flags, argument->type->names).chars);
    else
        debug_show_pointer(line, argument);
}

static void show_count_at(struct debug_text *line, const struct debug_argument *argument)
{
    arg_number_in_out.show(line, argument);
}

/* `detail` is how the call ends if a view is unknown. */
static void check_views(const struct debug_argument *argument)
{
    const uint32_t views = (uint32_t)argument->value;

    if (!views_are_known(views))
        debug_finding(argument->call, argument->type->detail,
                      "%s %s has a view that does not exist: there are UCAST (1) and MCAST (2)",
                      argument->name, debug_views(views).chars);
}

static void check_time_to_live(const struct debug_argument *argument)
{
    if (argument->value == 0)
        debug_finding(argument->call, STATUS_OK,
                      "TimeToLive is 0, so the route expires at once: INFINITE keeps it");
}

static void check_hold_time(const struct debug_argument *argument)
{
    if (argument->value == 0)
        debug_finding(argument->call, STATUS_BAD_VALUE, "HoldTime is 0");
}

static void check_batch_size(const struct debug_argument *argument)
{
    uint32_t count;

    if (os_peek(&count, argument->value, sizeof count) && (count == 0 || count > MAX_BATCH))
        debug_finding(argument->call, STATUS_BAD_COUNT,
                      "*%s is %u: before each call, set it to the array's capacity, from 1 to "
                      "MaxHandlesInEnum (%d)",
                      argument->name, count, MAX_BATCH);
}

/* `detail` has the flags that mean something to the export. */
static void doubt_other_flags(const struct debug_argument *argument)
{
    const uint32_t others = (uint32_t)argument->value & ~argument->type->detail;

    if (others)
        debug_finding(argument->call, STATUS_OK, "%s has %s, which this call ignores",
                      argument->name, debug_flags(others, argument->type->names).chars);
}

static void check_enum_flags(const struct debug_argument *argument)
{
    if ((argument->value & EXTENT_FLAGS) == EXTENT_FLAGS)
        debug_finding(argument->call, STATUS_BAD_VALUE, "EnumFlags has both NEXT and RANGE");
    doubt_other_flags(argument);
}

static void check_notify_flags(const struct debug_argument *argument)
{
    if (!(argument->value & argument->type->detail))
        debug_finding(argument->call, STATUS_BAD_VALUE,
                      "NotifyFlags 0x%x asks for no type of change", (uint32_t)argument->value);
    doubt_other_flags(argument);
}

static void check_blocking_flag(const struct debug_argument *argument)
{
    if (argument->value != RTM_BLOCK_METHODS && argument->value != RTM_RESUME_METHODS)
        debug_finding(argument->call, STATUS_BAD_VALUE,
                      "BlockingFlag %u is neither RTM_BLOCK_METHODS nor RTM_RESUME_METHODS",
                      (uint32_t)argument->value);
}

static void check_address_size(const struct debug_argument *argument)
{
    if (argument->value < IPV6_BYTES)
        debug_finding(argument->call, STATUS_BAD_VALUE,
                      "AddressSize is %u, but an IPv6 address has %d bytes",
                      (uint32_t)argument->value, IPV6_BYTES);
}

static void check_ipv6_length(const struct debug_argument *argument)
{
    if (argument->value > IPV6_BYTES * 8)
        debug_finding(argument->call, STATUS_BAD_LENGTH,
                      "Length is %u, but an IPv6 address has %d bits", (uint32_t)argument->value,
                      IPV6_BYTES * 8);
}

static void check_methods(const struct debug_argument *argument)
{
    uint32_t count;

    if (os_peek(&count, argument->value, sizeof count) && count > MAX_METHODS)
        debug_finding(argument->call, STATUS_BAD_COUNT,
                      "ExportMethods->NumMethods is %u, over the limit of %d methods", count,
                      MAX_METHODS);
}

#define CHOICE(named, check)                                            \
    {                                                                   \
        .show = debug_show_choice, .examine = (check), .names = (named) \
    }
#define FLAGS(named, check, known)                                                        \
    {                                                                                     \
        .show = debug_show_flags, .examine = (check), .names = (named), .detail = (known) \
    }

const struct debug_type arg_views = {
    .show = show_views, .examine = check_views, .detail = STATUS_OK};
const struct debug_type arg_known_views = {
    .show = show_views, .examine = check_views, .detail = STATUS_UNKNOWN_VIEW};
const struct debug_type arg_views_out = {
    .show = debug_show_pointer, .show_output = show_views_at, .required = true};

const struct debug_type arg_protocol = CHOICE(protocols, NULL);
const struct debug_type arg_time_to_live = CHOICE(times, check_time_to_live);
const struct debug_type arg_hold_time = CHOICE(times, check_hold_time);
const struct debug_type arg_blocking_flag = CHOICE(blocking_flags, check_blocking_flag);
const struct debug_type arg_address_size = CHOICE(no_names, check_address_size);
const struct debug_type arg_ipv6_length = CHOICE(no_names, check_ipv6_length);

const struct debug_type arg_dest_enum_flags =
    FLAGS(enum_flags, check_enum_flags, EXTENT_FLAGS | RTM_ENUM_OWN_DESTS);
const struct debug_type arg_route_enum_flags =
    FLAGS(enum_flags, check_enum_flags, EXTENT_FLAGS | RTM_ENUM_OWN_ROUTES);
const struct debug_type arg_hop_enum_flags = FLAGS(enum_flags, check_enum_flags, EXTENT_FLAGS);
const struct debug_type arg_match_flags = FLAGS(match_flags, NULL, 0);
const struct debug_type arg_notify_flags =
    FLAGS(notify_flags, check_notify_flags, CHANGE_TYPES | RTM_NOTIFY_ONLY_MARKED_DESTS);

const struct debug_type arg_route_flags_in_out = {
    .show = show_flags_at, .show_output = show_flags_at, .names = route_change_flags};
const struct debug_type arg_route_flags_out = {
    .show = debug_show_pointer, .show_output = show_flags_at, .names = route_change_flags};
const struct debug_type arg_hop_flags_out = {
    .show = debug_show_pointer, .show_output = show_flags_at, .names = hop_change_flags};

const struct debug_type arg_batch_size = {.show = show_count_at,
                                          .show_output = show_count_at,
                                          .examine = check_batch_size,
                                          .required = true};
const struct debug_type arg_methods = {.show = show_count_at, .examine = check_methods};
const struct debug_type arg_method_input = {
    .show = show_flags_at, .names = no_names, .required = true};
