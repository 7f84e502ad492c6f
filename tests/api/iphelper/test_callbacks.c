/* The new notifications. */
#include "hearing.h"

static HANDLE listener;
static atomic_uint entered;
static atomic_uint left;
static atomic_bool gate_open;

static void listen_with(PIPFORWARD_CHANGE_CALLBACK callback)
{
    entered = left = 0;
    gate_open = false;
    SUCCEEDS(NotifyRouteChange2(family, callback, &hearing_context, FALSE, &listener));
}

DOCUMENTED_IPV4(another_family_is_refused_and_leaves_a_null_handle)
{
    HANDLE handles[3];

    POISON(handles);
    EXPECT_EQ(NotifyRouteChange2(NO_SUCH_FAMILY, hear_route, NULL, FALSE, &handles[0]),
              ERROR_INVALID_PARAMETER);
    EXPECT_EQ(NotifyIpInterfaceChange(NO_SUCH_FAMILY, hear_interface, NULL, FALSE, &handles[1]),
              ERROR_INVALID_PARAMETER);
    EXPECT_EQ(NotifyUnicastIpAddressChange(NO_SUCH_FAMILY, hear_address, NULL, FALSE, &handles[2]),
              ERROR_INVALID_PARAMETER);
    EXPECT(!handles[0] && !handles[1] && !handles[2]);
    EXPECT_EQ(CancelMibChangeNotify2(NULL), ERROR_INVALID_PARAMETER);
}

INFERRED_IPV4(null_pointers_and_stale_handles_are_refused)
{
    HANDLE handle;

    POISON(handle);
    EXPECT_EQ(NotifyRouteChange2(family, NULL, NULL, FALSE, &handle), ERROR_INVALID_PARAMETER);
    EXPECT(handle == NULL);
    EXPECT_EQ(NotifyRouteChange2(family, hear_route, NULL, FALSE, NULL), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(NotifyIpInterfaceChange(family, NULL, NULL, FALSE, &handle), ERROR_INVALID_PARAMETER);
    EXPECT_EQ(NotifyUnicastIpAddressChange(family, hear_address, NULL, FALSE, NULL),
              ERROR_INVALID_PARAMETER);
    handle = listen_to_routes();
    SUCCEEDS(CancelMibChangeNotify2(handle));
    EXPECT_EQ(CancelMibChangeNotify2(handle), ERROR_INVALID_PARAMETER);
}

INFERRED(the_initial_notification_has_no_row_and_precedes_the_return)
{
    HANDLE handles[4] = {listen_to_routes()};

    SUCCEEDS(NotifyRouteChange2(family, hear_route, &hearing_context, TRUE, &handles[1]));
    EXPECT_EQ(initial_notifications(), 1);
    SUCCEEDS(NotifyIpInterfaceChange(family, hear_interface, &hearing_context, TRUE, &handles[2]));
    EXPECT_EQ(initial_notifications(), 2);
    SUCCEEDS(
        NotifyUnicastIpAddressChange(AF_UNSPEC, hear_address, &hearing_context, TRUE, &handles[3]));
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        SUCCEEDS(CancelMibChangeNotify2(handles[i]));
    EXPECT_EQ(initial_notifications(), 3);
}

DOCUMENTED_CHANGE(a_listener_hears_of_an_add_a_change_and_a_delete)
{
    listener = listen_to_routes();

    MIB_IPFORWARD_ROW2 row = add(1);

    EXPECT_HEARD("add:1");
    EXPECT_KEY(last_route_heard(), row);
    row.Metric++;
    SUCCEEDS(SetIpForwardEntry2(&row));
    EXPECT_HEARD("add:1 change:1");
    SUCCEEDS(DeleteIpForwardEntry2(&row));
    EXPECT_HEARD("add:1 change:1 delete:1");
    EXPECT_KEY(last_route_heard(), row);
    SUCCEEDS(CancelMibChangeNotify2(listener));
}

DOCUMENTED_CHANGE(a_listener_hears_only_of_its_family)
{
    MIB_IPFORWARD_ROW2 foreign = row_to(1);

    foreign.DestinationPrefix =
        prefix_of(family == AF_INET ? "2001:db8:7e57:1::/64" : "198.18.1.0/24");
    foreign.NextHop = either("::", "0.0.0.0");
    listener = listen_to_routes();
    SUCCEEDS(CreateIpForwardEntry2(&foreign));
    add(2);
    EXPECT_HEARD("add:2");
    SUCCEEDS(CancelMibChangeNotify2(listener));
    SUCCEEDS(NotifyRouteChange2(AF_UNSPEC, hear_route, &hearing_context, FALSE, &listener));
    SUCCEEDS(DeleteIpForwardEntry2(&foreign));
    EXPECT_HEARD("add:2 delete:1");
    add(3);
    EXPECT_HEARD("add:2 delete:1 add:3");
    SUCCEEDS(CancelMibChangeNotify2(listener));
}

INFERRED_CHANGE(a_listener_hears_nothing_of_what_came_before_it)
{
    HANDLE earlier;

    SUCCEEDS(NotifyIpInterfaceChange(family, hear_interface, &hearing_context, FALSE, &earlier));
    for (uint8_t number = 1; number < 20; number++)
        add(number);
    listener = listen_to_routes();
    add(20);
    EXPECT_HEARD("add:20");
    SUCCEEDS(CancelMibChangeNotify2(listener));
    SUCCEEDS(CancelMibChangeNotify2(earlier));
}

DOCUMENTED_CHANGE(each_listener_hears_until_it_is_cancelled)
{
    HANDLE first = listen_to_routes();

    listener = listen_to_routes();
    add(1);
    EXPECT_HEARD("add:1 add:1");
    SUCCEEDS(CancelMibChangeNotify2(first));
    add(2);
    EXPECT_HEARD("add:1 add:1 add:2");
    add(3);
    EXPECT_HEARD("add:1 add:1 add:2 add:3");
    SUCCEEDS(CancelMibChangeNotify2(listener));
}

static void WINAPI wait_at_gate(void *context, MIB_IPFORWARD_ROW2 *row, MIB_NOTIFICATION_TYPE type)
{
    if (net_number(&row->DestinationPrefix) < 0)
        return;
    EXPECT_EQ(entered++, left);
    AWAIT(gate_open);
    hear_route(context, row, type);
    left++;
}

DOCUMENTED_CHANGE(callbacks_come_one_at_a_time)
{
    listen_with(wait_at_gate);
    add(1);
    add(2);
    AWAIT(entered == 1);
    add(3);
    let_time_pass();
    gate_open = true;
    EXPECT_HEARD("add:1 add:2 add:3");
    SUCCEEDS(CancelMibChangeNotify2(listener));
}

static void cancel_and_find_the_callback_ended(void *argument)
{
    (void)argument;
    SUCCEEDS(CancelMibChangeNotify2(listener));
    EXPECT_EQ(left, entered);
}

DOCUMENTED_CHANGE(cancel_waits_for_a_running_callback)
{
    listen_with(wait_at_gate);
    add(1);
    AWAIT(entered == 1);

    struct thread *canceller = thread_start(cancel_and_find_the_callback_ended, NULL);

    let_time_pass();
    gate_open = true;
    thread_join(canceller);
}

static void WINAPI cancel_itself(void *context, MIB_IPFORWARD_ROW2 *row, MIB_NOTIFICATION_TYPE type)
{
    wait_at_gate(context, row, type);
    SUCCEEDS(CancelMibChangeNotify2(listener));
    left++;
}

/* On Windows this is documented to deadlock. */
INFERRED_CHANGE(a_callback_may_cancel_itself_and_is_then_not_called_again)
{
    listen_with(cancel_itself);
    add(1);
    add(2);
    gate_open = true;
    AWAIT(left == 2);
    let_time_pass();
    EXPECT_HEARD("add:1");
}

static uintptr_t caller;

static void WINAPI call_back_in(void *context, MIB_IPFORWARD_ROW2 *row, MIB_NOTIFICATION_TYPE type)
{
    hear_route(context, row, type);
    if (type != MibAddInstance || net_number(&row->DestinationPrefix) != 1)
        return;
    EXPECT(thread_id() != caller);
    EXPECT_EQ(rows_with(net(1)), 1);
    add(2);
    SUCCEEDS(DeleteIpForwardEntry2(row));

    HANDLE another;

    SUCCEEDS(NotifyIpInterfaceChange(family, hear_interface, context, TRUE, &another));
    SUCCEEDS(CancelMibChangeNotify2(another));
}

INFERRED_CHANGE(a_callback_runs_on_another_thread_and_may_call_any_function)
{
    caller = thread_id();
    listen_with(call_back_in);
    add(1);
    EXPECT_HEARD("add:1 add:2 delete:1");
    EXPECT_EQ(initial_notifications(), 1);
    SUCCEEDS(CancelMibChangeNotify2(listener));
}

DOCUMENTED_CHANGE(a_listener_to_interfaces_hears_of_a_new_metric)
{
    SUCCEEDS(NotifyIpInterfaceChange(family, hear_interface, &hearing_context, FALSE, &listener));
    set_home_metric(321);
    AWAIT(last_interface_heard().Family == family);
    EXPECT_EQ(last_interface_heard().InterfaceIndex, home.index);
    SUCCEEDS(CancelMibChangeNotify2(listener));
}
