#include "hearing.h"

struct heard {
    struct text routes;
    MIB_IPFORWARD_ROW2 route;
    MIB_IPINTERFACE_ROW link;
    uint32_t initial;
};

char hearing_context;

static SRWLOCK lock = SRWLOCK_INIT;
static struct heard heard;

/* Checks what all callbacks have in common. False for the initial notification. */
static bool is_a_change(const void *context, bool has_row, MIB_NOTIFICATION_TYPE type)
{
    EXPECT(context == &hearing_context);
    EXPECT_EQ(has_row, type != MibInitialNotification);
    EXPECT(type <= MibInitialNotification);
    AcquireSRWLockExclusive(&lock);
    heard.initial += !has_row;
    ReleaseSRWLockExclusive(&lock);
    return has_row;
}

static const char *name_of(MIB_NOTIFICATION_TYPE type)
{
    if (type == MibParameterNotification)
        return "change";
    return type == MibAddInstance ? "add" : "delete";
}

void WINAPI hear_route(void *context, MIB_IPFORWARD_ROW2 *row, MIB_NOTIFICATION_TYPE type)
{
    if (!is_a_change(context, row != NULL, type) || net_number(&row->DestinationPrefix) < 0)
        return;
    AcquireSRWLockExclusive(&lock);
    append_word(&heard.routes, "%s:%d", name_of(type), net_number(&row->DestinationPrefix));
    heard.route = *row;
    ReleaseSRWLockExclusive(&lock);
}

void WINAPI hear_interface(void *context, MIB_IPINTERFACE_ROW *row, MIB_NOTIFICATION_TYPE type)
{
    if (!is_a_change(context, row != NULL, type) || type != MibParameterNotification ||
        row->InterfaceLuid.Value != home.luid.Value)
        return;
    AcquireSRWLockExclusive(&lock);
    heard.link = *row;
    ReleaseSRWLockExclusive(&lock);
}

/* cppcheck-suppress constParameter ; the callback's type is fixed */
void WINAPI hear_address(void *context, MIB_UNICASTIPADDRESS_ROW *row, MIB_NOTIFICATION_TYPE type)
{
    is_a_change(context, row != NULL, type);
}

HANDLE listen_to_routes(void)
{
    HANDLE handle = NULL;

    SUCCEEDS(NotifyRouteChange2(family, hear_route, &hearing_context, FALSE, &handle));
    EXPECT(handle != NULL);
    return handle;
}

static struct heard heard_so_far(void)
{
    AcquireSRWLockExclusive(&lock);

    const struct heard copy = heard;

    ReleaseSRWLockExclusive(&lock);
    return copy;
}

struct text heard_routes(void)
{
    return heard_so_far().routes;
}

MIB_IPFORWARD_ROW2 last_route_heard(void)
{
    return heard_so_far().route;
}

MIB_IPINTERFACE_ROW last_interface_heard(void)
{
    return heard_so_far().link;
}

uint32_t initial_notifications(void)
{
    return heard_so_far().initial;
}

void forget_heard(void)
{
    AcquireSRWLockExclusive(&lock);
    memset(&heard, 0, sizeof heard);
    ReleaseSRWLockExclusive(&lock);
}
