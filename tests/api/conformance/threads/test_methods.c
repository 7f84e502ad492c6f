/* Exporting, invoking and blocking methods. */
#include "harness/suite.h"

enum {
    MAX_METHODS = 32,
    HEADER_SIZE = offsetof(RTM_ENTITY_METHOD_OUTPUT, OutputData),
    FAILING_STATUS = 77
};

static RTM_ENTITY_METHOD_INPUT input;
static UINT output_size;
static union {
    RTM_ENTITY_METHOD_OUTPUT first;
    UCHAR bytes[512];
} output;

/* Records are packed, so a later one may not be aligned: these go byte by byte. */
static DWORD read_field(const void *record, size_t offset)
{
    DWORD value;

    memcpy(&value, (const UCHAR *)record + offset, sizeof value);
    return value;
}

static void write_field(void *record, size_t offset, DWORD value)
{
    memcpy((UCHAR *)record + offset, &value, sizeof value);
}
#define FIELD(member) offsetof(RTM_ENTITY_METHOD_OUTPUT, member)

#define METHOD(name)                                                             \
    static void WINAPI name(RTM_ENTITY_HANDLE caller __attribute__((unused)),    \
                            RTM_ENTITY_HANDLE callee __attribute__((unused)),    \
                            RTM_ENTITY_METHOD_INPUT *in __attribute__((unused)), \
                            RTM_ENTITY_METHOD_OUTPUT *out __attribute__((unused)))

METHOD(echo_a_byte)
{
    EXPECT_EQ(protocol_of(caller), SELF_PROTOCOL);
    EXPECT_EQ(protocol_of(callee), THIRD_PROTOCOL);
    write_field(out, FIELD(OutputSize), 1);
    ((UCHAR *)out)[HEADER_SIZE] = in->InputData[0];
    stage.done++;
}

METHOD(do_nothing)
{
    stage.done++;
}

METHOD(report_failure)
{
    write_field(out, FIELD(MethodStatus), FAILING_STATUS);
}

METHOD(claim_too_much)
{
    write_field(out, FIELD(OutputSize), 0xfffffff8);
}

METHOD(check_the_frame)
{
    EXPECT_SAME(in, &input);
    EXPECT_SAME(out, &output);
    EXPECT_SAME(callee, stage.entity);
    EXPECT(out->MethodType == 1 && out->MethodStatus == 0 && out->OutputSize == 0);
    stage.arrived = (unsigned)thread_id();
}

METHOD(wait_inside)
{
    wait_at_gate();
    stage.done++;
}

METHOD(block_and_deregister_inside)
{
    OK(RtmBlockMethods(callee, NULL, 0, RTM_BLOCK_METHODS));
    OK(leave(callee));
}

/* The array is scribbled on afterwards in inferred tests, since the manager keeps a copy. */
static DWORD try_export(const RTM_ENTITY_EXPORT_METHOD *methods, size_t count)
{
    static union {
        RTM_ENTITY_EXPORT_METHODS table;
        UCHAR bytes[sizeof(RTM_ENTITY_EXPORT_METHODS) + sizeof(void *[MAX_METHODS])];
    } exported;

    exported.table.NumMethods = (UINT)count;
    memcpy(exported.bytes + offsetof(RTM_ENTITY_EXPORT_METHODS, Methods), methods,
           count * sizeof *methods);
    DWORD result = try_join(ENTITY(THIRD_PROTOCOL, .methods = &exported.table), &stage.entity);
    if (running_inferred_test())
        POISON(exported);
    return result;
}
#define EXPORT(...)                                              \
    do {                                                         \
        const RTM_ENTITY_EXPORT_METHOD listed[] = {__VA_ARGS__}; \
        OK(try_export(listed, COUNT_OF(listed)));                \
    } while (0)

static DWORD invoke_as(RTM_ENTITY_HANDLE caller, RTM_ENTITY_METHOD_TYPE methods, UINT capacity)
{
    input = (RTM_ENTITY_METHOD_INPUT){.MethodType = methods, .InputSize = 1, .InputData = {42}};
    output_size = capacity;
    POISON(output);
    return RtmInvokeMethod(caller, stage.entity, &input, &output_size, &output.first);
}

static DWORD invoke_all(void)
{
    return invoke_as(self, METHOD_TYPE_ALL_METHODS, sizeof output);
}

static DWORD block(void)
{
    return RtmBlockMethods(stage.entity, NULL, 0, RTM_BLOCK_METHODS);
}

static DWORD resume(void)
{
    return RtmBlockMethods(stage.entity, NULL, 0, RTM_RESUME_METHODS);
}

static DWORD deregister_callee(void)
{
    return leave(stage.entity);
}

DOCUMENTED(the_exported_methods_are_counted_and_copied)
{
    RTM_ENTITY_EXPORT_METHOD methods[3] = {NULL};
    UINT count = 0;

    EXPORT(echo_a_byte, do_nothing);
    OK(RtmGetEntityMethods(self, stage.entity, &count, NULL));
    EXPECT_EQ(count, 2);
    count = 0;
    OK(RtmGetEntityMethods(self, stage.entity, &count, methods));
    EXPECT(count == 2 && methods[0] == NULL);
    count = 3;
    OK(RtmGetEntityMethods(self, stage.entity, &count, methods));
    EXPECT(count == 2 && methods[0] == echo_a_byte && methods[1] == do_nothing && !methods[2]);
}

DOCUMENTED(a_short_array_gets_the_methods_that_fit)
{
    RTM_ENTITY_EXPORT_METHOD methods[2] = {NULL};
    UINT count = 1;

    EXPORT(echo_a_byte, do_nothing);
    FAILS(RtmGetEntityMethods(self, stage.entity, &count, methods), ERROR_INSUFFICIENT_BUFFER);
    EXPECT(count == 1 && methods[0] == echo_a_byte && methods[1] == NULL);
}

DOCUMENTED(a_method_gets_the_caller_the_callee_and_the_input)
{
    EXPORT(echo_a_byte);
    OK(invoke_all());
    EXPECT_EQ(stage.done, 1);
    EXPECT_EQ(output.first.OutputSize, 1);
    EXPECT_EQ(output.first.OutputData[0], 42);
}

DOCUMENTED(an_entity_may_invoke_itself)
{
    EXPORT(do_nothing);
    OK(invoke_as(stage.entity, METHOD_TYPE_ALL_METHODS, sizeof output));
    EXPECT_EQ(stage.done, 1);
}

DOCUMENTED(an_invocation_waits_while_methods_are_blocked)
{
    EXPORT(do_nothing);
    OK(block());
    struct task *invoking = start_task(invoke_all);
    EXPECT(is_blocked(invoking));
    EXPECT_EQ(stage.done, 0);
    OK(resume());
    EXPECT_EQ(finish_task(invoking), NO_ERROR);
    EXPECT_EQ(stage.done, 1);
}

INFERRED(a_method_runs_on_the_calling_thread_in_the_buffers_of_the_caller)
{
    EXPORT(check_the_frame);
    OK(invoke_all());
    EXPECT_EQ(stage.arrived, (unsigned)thread_id());
}

INFERRED(bits_choose_methods_whose_records_are_packed_in_ascending_order)
{
    const UCHAR *second = output.bytes + HEADER_SIZE + 1;

    EXPORT(do_nothing, echo_a_byte, NULL, report_failure);
    OK(invoke_as(self, ~1U, sizeof output));
    EXPECT_EQ(stage.done, 1);
    EXPECT_EQ(output_size, 2 * HEADER_SIZE + 1);
    EXPECT_EQ(output.first.MethodType, 2);
    EXPECT_EQ(read_field(second, FIELD(MethodType)), 8);
    EXPECT_EQ(read_field(second, FIELD(MethodStatus)), FAILING_STATUS);
    EXPECT(UNTOUCHED_FROM(output, output_size));
}

INFERRED(invoking_no_method_succeeds_with_no_output)
{
    stage.entity = peer;
    OK(invoke_all());
    EXPECT(output_size == 0 && UNTOUCHED(output));
    EXPORT(do_nothing);
    OK(invoke_as(self, 0, sizeof output));
    EXPECT(output_size == 0 && stage.done == 0);
}

INFERRED(an_entity_exports_at_most_32_methods)
{
    RTM_ENTITY_EXPORT_METHOD methods[MAX_METHODS + 1];

    for (size_t i = 0; i < COUNT_OF(methods); i++)
        methods[i] = do_nothing;
    FAILS(try_export(methods, MAX_METHODS + 1), ERROR_INVALID_PARAMETER);
    OK(try_export(methods, MAX_METHODS));
    OK(invoke_as(self, METHOD_TYPE_ALL_METHODS, MAX_METHODS * HEADER_SIZE));
    EXPECT_EQ(stage.done, MAX_METHODS);
    EXPECT_EQ(read_field(output.bytes + output_size - HEADER_SIZE, FIELD(MethodType)), 1U << 31);
}

INFERRED(an_invocation_stops_where_no_header_fits)
{
    EXPORT(do_nothing, do_nothing);
    FAILS(invoke_as(self, 3, HEADER_SIZE - 1), ERROR_INSUFFICIENT_BUFFER);
    EXPECT(output_size == 0 && stage.done == 0 && UNTOUCHED(output));
    FAILS(invoke_as(self, 3, 2 * HEADER_SIZE - 1), ERROR_INSUFFICIENT_BUFFER);
    EXPECT(output_size == HEADER_SIZE && stage.done == 1 && UNTOUCHED_FROM(output, HEADER_SIZE));
}

INFERRED(an_invocation_stops_at_a_record_that_claims_more_than_remains)
{
    EXPORT(do_nothing, claim_too_much, do_nothing);
    FAILS(invoke_all(), ERROR_INSUFFICIENT_BUFFER);
    EXPECT(output_size == HEADER_SIZE && stage.done == 1);
}

INFERRED(blocking_is_a_switch_that_ignores_its_target_and_spares_the_entity_itself)
{
    EXPORT(do_nothing);
    OK(resume());
    OK(RtmBlockMethods(stage.entity, &stage, 0xff, RTM_BLOCK_METHODS));
    OK(block());
    OK(invoke_as(stage.entity, 1, sizeof output));
    OK(resume());
    FAILS(RtmBlockMethods(stage.entity, NULL, 0, 2), ERROR_INVALID_PARAMETER);
    OK(RtmBlockMethods(self, NULL, 0, RTM_BLOCK_METHODS));
    EXPECT_EQ(on_another_thread(invoke_all), NO_ERROR);
    EXPECT_EQ(stage.done, 2);
}

static void expect_to_wait_for_a_method(DWORD (*call)(void))
{
    EXPORT(wait_inside);
    struct task *invoking = start_task(invoke_all);
    AWAIT(stage.arrived == 1);
    struct task *waiting = start_task(call);
    EXPECT(is_blocked(waiting));
    open_gate();
    EXPECT_EQ(finish_task(waiting), NO_ERROR);
    EXPECT_EQ(stage.done, 1);
    EXPECT_EQ(finish_task(invoking), NO_ERROR);
}

INFERRED(blocking_waits_for_a_method_on_another_thread)
{
    expect_to_wait_for_a_method(block);
}

INFERRED(deregistering_waits_for_a_method_on_another_thread)
{
    expect_to_wait_for_a_method(deregister_callee);
}

INFERRED(a_departed_callee_is_a_bad_handle_for_waiters_and_latecomers)
{
    EXPORT(do_nothing);
    OK(RtmReferenceHandles(self, 1, &stage.entity));
    OK(block());
    struct task *invoking = start_task(invoke_all);
    EXPECT(is_blocked(invoking));
    OK(deregister_callee());
    EXPECT_EQ(finish_task(invoking), ERROR_INVALID_HANDLE);
    FAILS(invoke_all(), ERROR_INVALID_HANDLE);
    EXPECT_EQ(stage.done, 0);
}

INFERRED(a_method_may_block_and_deregister_its_entity_and_none_runs_after)
{
    EXPORT(block_and_deregister_inside, do_nothing);
    invoke_all();
    EXPECT(!exists(stage.entity));
    EXPECT_EQ(stage.done, 0);
}
