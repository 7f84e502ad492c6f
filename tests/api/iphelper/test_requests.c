/* The old notifications, each of which is a request for one change. */
#include "hearing.h"

typedef DWORD(WINAPI *requester)(HANDLE *handle, OVERLAPPED *request);

static const requester requesters[] = {NotifyRouteChange, NotifyAddrChange};

static OVERLAPPED request_with_event(void)
{
    return (OVERLAPPED){.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
}

static bool is_signalled(const OVERLAPPED *request)
{
    return WaitForSingleObject(request->hEvent, 0) == WAIT_OBJECT_0;
}

DOCUMENTED_IPV4(a_request_is_pending_until_it_is_cancelled)
{
    for (size_t i = 0; i < COUNT_OF(requesters); i++) {
        OVERLAPPED request = request_with_event();
        HANDLE handle = NULL;

        EXPECT(!CancelIPChangeNotify(&request));
        EXPECT_EQ(requesters[i](&handle, &request), ERROR_IO_PENDING);
        EXPECT(handle != NULL);
        EXPECT(CancelIPChangeNotify(&request));
        EXPECT(!CancelIPChangeNotify(&request));
        CloseHandle(request.hEvent);
    }
}

INFERRED_IPV4(a_cancelled_request_ends_as_aborted_with_or_without_an_event)
{
    for (size_t i = 0; i < 2 * COUNT_OF(requesters); i++) {
        OVERLAPPED request = i % 2 ? request_with_event() : (OVERLAPPED){0};
        HANDLE handle = NULL;
        DWORD bytes;

        note_case("%u", (unsigned)i);
        SetLastError(NO_ERROR);
        EXPECT_EQ(requesters[i / 2](&handle, &request), ERROR_IO_PENDING);
        EXPECT_EQ(GetLastError(), ERROR_IO_PENDING);
        EXPECT(!GetOverlappedResult(handle, &request, &bytes, FALSE));
        EXPECT_EQ(GetLastError(), ERROR_IO_INCOMPLETE);
        EXPECT(CancelIPChangeNotify(&request));
        EXPECT(!GetOverlappedResult(handle, &request, &bytes, TRUE));
        EXPECT_EQ(GetLastError(), ERROR_OPERATION_ABORTED);
        EXPECT(!request.hEvent || (is_signalled(&request) && CloseHandle(request.hEvent)));
    }
}

INFERRED_IPV4(a_request_that_is_still_pending_and_one_null_pointer_are_refused)
{
    for (size_t i = 0; i < COUNT_OF(requesters); i++) {
        OVERLAPPED request = {0};
        HANDLE handle;

        EXPECT_EQ(requesters[i](&handle, NULL), ERROR_INVALID_PARAMETER);
        EXPECT_EQ(requesters[i](&handle, &request), ERROR_IO_PENDING);
        EXPECT_EQ(requesters[i](&handle, &request), ERROR_INVALID_PARAMETER);
        EXPECT(CancelIPChangeNotify(&request));
    }
    EXPECT(!CancelIPChangeNotify(NULL));
}

DOCUMENTED_CHANGE_IPV4(a_request_reports_one_change)
{
    OVERLAPPED first = request_with_event();
    OVERLAPPED second = request_with_event();
    HANDLE handle;
    DWORD bytes;

    EXPECT_EQ(NotifyRouteChange(&handle, &first), ERROR_IO_PENDING);
    add(1);
    AWAIT(is_signalled(&first));
    EXPECT(GetOverlappedResult(handle, &first, &bytes, FALSE));
    EXPECT(!CancelIPChangeNotify(&first));
    ResetEvent(first.hEvent);
    EXPECT_EQ(NotifyRouteChange(&handle, &second), ERROR_IO_PENDING);
    add(2);
    AWAIT(is_signalled(&second));
    EXPECT(!is_signalled(&first));
    CloseHandle(first.hEvent);
    CloseHandle(second.hEvent);
}

static void add_after_a_while(void *number)
{
    let_time_pass();
    add(*(const uint8_t *)number);
}

INFERRED_CHANGE_IPV4(a_request_with_no_event_is_awaited_through_its_handle)
{
    for (uint8_t number = 1; number <= 2; number++) {
        OVERLAPPED request = {0};
        HANDLE handle;
        DWORD bytes;

        EXPECT_EQ(NotifyRouteChange(&handle, &request), ERROR_IO_PENDING);

        struct thread *adder = thread_start(add_after_a_while, &number);

        EXPECT(GetOverlappedResult(handle, &request, &bytes, TRUE));
        EXPECT(HasOverlappedIoCompleted(&request));
        SUCCEEDS(look_for(row_to(number)));
        thread_join(adder);
    }
}

static void expect_routes_do_not_end(requester request_a_change)
{
    OVERLAPPED request = {0};
    HANDLE listener = listen_to_routes();
    HANDLE handle;

    EXPECT_EQ(request_a_change(&handle, &request), ERROR_IO_PENDING);
    add(1);
    add(2);
    EXPECT_HEARD("add:1 add:2");
    EXPECT(CancelIPChangeNotify(&request));
    SUCCEEDS(CancelMibChangeNotify2(listener));
}

INFERRED_CHANGE_IPV6(an_ipv6_route_ends_no_request)
{
    expect_routes_do_not_end(NotifyRouteChange);
}

INFERRED_CHANGE_IPV4(a_route_ends_no_request_for_addresses)
{
    expect_routes_do_not_end(NotifyAddrChange);
}

static void block_for_a_change(void *has_returned)
{
    SUCCEEDS(NotifyRouteChange(NULL, NULL));
    *(atomic_bool *)has_returned = true;
}

static bool has_after_a_change(const atomic_bool *has_returned)
{
    const MIB_IPFORWARD_ROW2 row = add(1);

    SUCCEEDS(DeleteIpForwardEntry2(&row));
    return *has_returned;
}

DOCUMENTED_CHANGE_IPV4(with_two_nulls_the_call_blocks_until_a_change)
{
    atomic_bool has_returned = false;
    struct thread *waiter = thread_start(block_for_a_change, &has_returned);

    let_time_pass();
    EXPECT(!has_returned);
    /* Nothing shows when the thread has begun to wait. */
    AWAIT(has_after_a_change(&has_returned));
    thread_join(waiter);
}
