/* Failed allocations. A call that runs out changes nothing, and taking things away needs none. */
#include "api/mgm/router.h"
#include "internals/unit/unit.h"

static struct text router_state(void)
{
    static const DWORD groups[] = {G, H};
    struct text state = joined_flows(ALL_SOURCES);

    for (size_t i = 0; i < 2 * COUNT_OF(groups); i++) {
        const DWORD source = i % 2 ? S : T;

        append_word(&state, "[%s]",
                    has_mfe(source, groups[i / 2]) ? outgoing(source, groups[i / 2]).chars : "-");
    }
    return state;
}

/* Fails each of the call's allocations in turn, and then lets it succeed. */
static void exhaust(DWORD (*call)(void), uint32_t fewest, const char *heard_on_failure)
{
    const struct text before = router_state();

    for (uint32_t nth = 1;; nth++) {
        forget_alerts();
        faults_begin(nth);

        const DWORD result = call();

        if (!faults_end()) {
            EXPECT_EQ(result, NO_ERROR);
            EXPECT(nth > fewest);
            return;
        }
        EXPECT_EQ(result, ERROR_NOT_ENOUGH_MEMORY);
        EXPECT_TEXT(heard(), heard_on_failure);
        EXPECT_TEXT(router_state(), before.chars);
    }
}

static DWORD register_igmp2(void)
{
    return MgmRegisterMProtocol(&(ROUTING_PROTOCOL_CONFIG){0}, 10, 0, &clients[IGMP2]);
}

static DWORD take_an_interface(void)
{
    return MgmTakeInterfaceOwnership(clients[IGMP2], 5, 0);
}

static DWORD join_everything(void)
{
    return try_add_member(B, ANY, ANY, 2, MGM_JOIN_STATE_FLAG);
}

static DWORD forward(void)
{
    return try_add_member(C, S, G, 3, MGM_FORWARD_STATE_FLAG);
}

static DWORD first_packet(void)
{
    return try_packet(T, H, 1);
}

static DWORD start_a_listing(void)
{
    HANDLE listing;

    return MgmGroupEnumerationStart(clients[A], ALL_SOURCES, &listing);
}

MGM_INFERRED(a_call_that_runs_out_of_memory_changes_nothing)
{
    exhaust(register_igmp2, 1, "");
    exhaust(take_an_interface, 1, "");
    add_member(B, T, G, 2);
    add_member(C, T, H, 3);
    send_packet(S, G, 1);
    send_packet(T, G, 1);
    send_packet(S, H, 1);
    exhaust(join_everything, 3, "");
    EXPECT_TEXT(heard(), "A:join(*,*) C:join(*,*) IGMP:join(*,*) A:mfe-join(S,G) A:mfe-join(S,H)");
    exhaust(forward, 1, "");
    exhaust(first_packet, 5, "A:rpf(T,H)@1");
    exhaust(start_a_listing, 2, "");
    EXPECT_TEXT(router_state(), "(*,*) (T,G) (T,H) [2] [2 3] [2 3] [2]");
}

MGM_INFERRED(counting_reading_leaving_releasing_and_deregistering_need_no_memory)
{
    take(IGMP, 2);
    add_member(IGMP, ANY, G, 2);
    add_member(C, S, H, 3);
    send_packet(S, G, 1);
    send_packet(S, H, 1);
    forget_alerts();
    faults_begin(1);
    send_packet(S, G, 1);
    EXPECT_TEXT(packets_out(S, G), "2=2");
    delete_member(C, S, H, 3);
    retire(B);
    EXPECT(!faults_end());
    EXPECT_TEXT(heard(), "A:prune(S,H)@3 A:mfe-prune(S,H)@1 IGMP:disable@2 A:prune(*,G)@2 "
                         "C:prune(*,G)@2 IGMP:prune(*,G)@2 IGMP:enable@2");
}
