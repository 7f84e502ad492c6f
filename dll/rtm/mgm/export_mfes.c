/* The exports that make, read and change forwarding entries. */
#include "rtm/mgm/checks.h"
#include "rtm/mgm/mfe_records.h"
#include "rtm/mgm/packet.h"

static bool show_mfe(struct debug_text *line, const struct debug_argument *argument)
{
    MIB_IPMCAST_MFE record;

    return os_peek(&record, argument->value, offsetof(MIB_IPMCAST_MFE, dwSrcMask)) &&
           debug_add(line, "%s", flow_in_words(mfe_record_flow(&record)).chars);
}

static const struct debug_type arg_mfe = {.show = show_mfe};
static FLAGS_TYPE(stats, {MGM_MFE_STATS_0, "MGM_MFE_STATS_0"},
                  {MGM_MFE_STATS_1, "MGM_MFE_STATS_1"});

static enum mfe_format call_format(struct call *call, uint32_t flags)
{
    CALL_CHECK(call, flags == MGM_MFE_STATS_0 || flags == MGM_MFE_STATS_1, STATUS_BAD_VALUE,
               "dwFlags 0x%x is neither MGM_MFE_STATS_0 nor MGM_MFE_STATS_1", flags);
    return flags == MGM_MFE_STATS_0 ? FORMAT_STATS : FORMAT_STATS_EX;
}

static struct mfe *call_mfe(struct call *call, const MIB_IPMCAST_MFE *record)
{
    if (!call_ok(call))
        return NULL;

    struct mfe *mfe = mfe_find(mfe_record_flow(record));

    if (!mfe)
        call->status = STATUS_NOT_FOUND;
    return mfe;
}

static bool deliver(struct call *call, struct records *records, const struct mfe *mfe,
                    enum mfe_format format)
{
    uint8_t *record = records_reserve(call, records, mfe_record_size(mfe, format));

    if (record)
        mfe_write_record(mfe, format, record);
    return record != NULL;
}

static DWORD end_with_one(struct call *call, const MIB_IPMCAST_MFE *pimm, enum mfe_format format,
                          DWORD *size, BYTE *buffer)
{
    call_require(call, NAMED(pimm));

    struct records records = call_records(call, size, buffer);
    const struct mfe *mfe = call_mfe(call, pimm);

    if (mfe)
        deliver(call, &records, mfe, format);
    return call_end(call);
}

/* From the first entry if `after` is NULL. That may lie in the buffer. */
static DWORD end_with_batch(struct call *call, const MIB_IPMCAST_MFE *after, enum mfe_format format,
                            DWORD *size, BYTE *buffer, DWORD *pdwNumEntries)
{
    struct records records = call_records(call, size, buffer);

    call_require(call, NAMED(pdwNumEntries));
    if (call_ok(call)) {
        const struct mfe *mfe = mfe_next(after ? mfe_record_flow(after) : (struct flow){0}, false);

        while (mfe && deliver(call, &records, mfe, format))
            mfe = mfe_next(mfe->flow, false);
    }
    return call_end_records(call, &records, pdwNumEntries);
}

DWORD WINAPI MgmGetMfe(PMIB_IPMCAST_MFE pimm, PDWORD pdwBufferSize, PBYTE pbBuffer)
{
    TRACE_CALL(ARG(mfe, pimm), IN_OUT_ARG(number, pdwBufferSize), ARG(pointer, pbBuffer));
    struct call call = mgm_call_begin();

    return end_with_one(&call, pimm, FORMAT_PLAIN, pdwBufferSize, pbBuffer);
}

DWORD WINAPI MgmGetFirstMfe(PDWORD pdwBufferSize, PBYTE pbBuffer, PDWORD pdwNumEntries)
{
    TRACE_CALL(IN_OUT_ARG(number, pdwBufferSize), ARG(pointer, pbBuffer),
               OUT_ARG(number, pdwNumEntries));
    struct call call = mgm_call_begin();

    return end_with_batch(&call, NULL, FORMAT_PLAIN, pdwBufferSize, pbBuffer, pdwNumEntries);
}

DWORD WINAPI MgmGetNextMfe(PMIB_IPMCAST_MFE pimmStart, PDWORD pdwBufferSize, PBYTE pbBuffer,
                           PDWORD pdwNumEntries)
{
    TRACE_CALL(ARG(mfe, pimmStart), IN_OUT_ARG(number, pdwBufferSize), ARG(pointer, pbBuffer),
               OUT_ARG(number, pdwNumEntries));
    struct call call = mgm_call_begin();

    call_require(&call, NAMED(pimmStart));
    return end_with_batch(&call, pimmStart, FORMAT_PLAIN, pdwBufferSize, pbBuffer, pdwNumEntries);
}

DWORD WINAPI MgmGetMfeStats(PMIB_IPMCAST_MFE pimm, PDWORD pdwBufferSize, PBYTE pbBuffer,
                            DWORD dwFlags)
{
    TRACE_CALL(ARG(mfe, pimm), IN_OUT_ARG(number, pdwBufferSize), ARG(pointer, pbBuffer),
               ARG(stats, dwFlags));
    struct call call = mgm_call_begin();
    const enum mfe_format format = call_format(&call, dwFlags);

    return end_with_one(&call, pimm, format, pdwBufferSize, pbBuffer);
}

DWORD WINAPI MgmGetFirstMfeStats(PDWORD pdwBufferSize, PBYTE pbBuffer, PDWORD pdwNumEntries,
                                 DWORD dwFlags)
{
    TRACE_CALL(IN_OUT_ARG(number, pdwBufferSize), ARG(pointer, pbBuffer),
               OUT_ARG(number, pdwNumEntries), ARG(stats, dwFlags));
    struct call call = mgm_call_begin();
    const enum mfe_format format = call_format(&call, dwFlags);

    return end_with_batch(&call, NULL, format, pdwBufferSize, pbBuffer, pdwNumEntries);
}

DWORD WINAPI MgmGetNextMfeStats(PMIB_IPMCAST_MFE pimmStart, PDWORD pdwBufferSize, PBYTE pbBuffer,
                                PDWORD pdwNumEntries, DWORD dwFlags)
{
    TRACE_CALL(ARG(mfe, pimmStart), IN_OUT_ARG(number, pdwBufferSize), ARG(pointer, pbBuffer),
               OUT_ARG(number, pdwNumEntries), ARG(stats, dwFlags));
    struct call call = mgm_call_begin();
    const enum mfe_format format = call_format(&call, dwFlags);

    call_require(&call, NAMED(pimmStart));
    return end_with_batch(&call, pimmStart, format, pdwBufferSize, pbBuffer, pdwNumEntries);
}

DWORD WINAPI MgmSetMfe(HANDLE hProtocol, PMIB_IPMCAST_MFE pmimm)
{
    TRACE_CALL(ARG(hex, hProtocol), ARG(mfe, pmimm));
    struct call call = mgm_call_begin();

    call_client(&call, hProtocol);
    call_require(&call, NAMED(pmimm));

    struct mfe *mfe = call_mfe(&call, pmimm);

    if (mfe)
        mfe->upstream.neighbour = pmimm->dwUpStrmNgbr;
    return call_end(&call);
}

DWORD WINAPI MgmReportPacket(DWORD dwIfIndex, DWORD dwIfNextHopAddr, DWORD dwSize, PBYTE pbPacket)
{
    TRACE_CALL(ARG(number, dwIfIndex), ARG(ipv4, dwIfNextHopAddr), ARG(number, dwSize),
               ARG(pointer, pbPacket));
    struct call call = mgm_call_begin();
    struct packet packet = {
        .arrival = {dwIfIndex, dwIfNextHopAddr}, .size = dwSize, .bytes = pbPacket};

    call_require(&call, NAMED(pbPacket));
    if (call_ok(&call))
        call.status = packet_parse(&packet);
    if (call_ok(&call))
        call.status = packet_arrive(&packet);
    return call_end(&call);
}
