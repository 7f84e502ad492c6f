/* The exports that make, read and change forwarding entries. */
#include "rtm/mgm/batch.h"
#include "rtm/mgm/mfe_records.h"
#include "rtm/mgm/packet.h"
#include "rtm/mgm/request.h"

static enum mfe_format request_format(struct request *request, uint32_t flags)
{
    REQUEST_CHECK(request, flags == MGM_MFE_STATS_0 || flags == MGM_MFE_STATS_1, STATUS_BAD_VALUE,
                  "dwFlags 0x%x is neither MGM_MFE_STATS_0 nor MGM_MFE_STATS_1", flags);
    return flags == MGM_MFE_STATS_0 ? FORMAT_STATS : FORMAT_STATS_EX;
}

static struct mfe *request_mfe(struct request *request, const MIB_IPMCAST_MFE *record)
{
    if (!request_ok(request))
        return NULL;

    struct mfe *mfe = mfe_find(mfe_record_flow(record));

    if (!mfe)
        request->status = STATUS_NOT_FOUND;
    return mfe;
}

static bool deliver(struct request *request, struct batch *batch, const struct mfe *mfe,
                    enum mfe_format format)
{
    uint8_t *record = batch_reserve(request, batch, mfe_record_size(mfe, format));

    if (record)
        mfe_write_record(mfe, format, record);
    return record != NULL;
}

static DWORD end_with_one(struct request *request, const MIB_IPMCAST_MFE *pimm,
                          enum mfe_format format, DWORD *size, BYTE *buffer)
{
    REQUEST_REQUIRE(request, pimm);

    struct batch batch = request_batch(request, size, buffer);
    const struct mfe *mfe = request_mfe(request, pimm);

    if (mfe)
        deliver(request, &batch, mfe, format);
    return request_end(request);
}

/* From the first entry if `after` is NULL. That may lie in the buffer. */
static DWORD end_with_batch(struct request *request, const MIB_IPMCAST_MFE *after,
                            enum mfe_format format, DWORD *size, BYTE *buffer, DWORD *pdwNumEntries)
{
    struct batch batch = request_batch(request, size, buffer);

    REQUEST_REQUIRE(request, pdwNumEntries);
    if (request_ok(request)) {
        const struct mfe *mfe = mfe_next(after ? mfe_record_flow(after) : (struct flow){0}, false);

        while (mfe && deliver(request, &batch, mfe, format))
            mfe = mfe_next(mfe->flow, false);
    }
    return request_end_batch(request, &batch, pdwNumEntries);
}

DWORD WINAPI MgmGetMfe(PMIB_IPMCAST_MFE pimm, PDWORD pdwBufferSize, PBYTE pbBuffer)
{
    TRACE_CALL(MgmGetMfe, pimm, pdwBufferSize, pbBuffer);
    struct request request = request_begin();

    return end_with_one(&request, pimm, FORMAT_PLAIN, pdwBufferSize, pbBuffer);
}

DWORD WINAPI MgmGetFirstMfe(PDWORD pdwBufferSize, PBYTE pbBuffer, PDWORD pdwNumEntries)
{
    TRACE_CALL(MgmGetFirstMfe, pdwBufferSize, pbBuffer, pdwNumEntries);
    struct request request = request_begin();

    return end_with_batch(&request, NULL, FORMAT_PLAIN, pdwBufferSize, pbBuffer, pdwNumEntries);
}

DWORD WINAPI MgmGetNextMfe(PMIB_IPMCAST_MFE pimmStart, PDWORD pdwBufferSize, PBYTE pbBuffer,
                           PDWORD pdwNumEntries)
{
    TRACE_CALL(MgmGetNextMfe, pimmStart, pdwBufferSize, pbBuffer, pdwNumEntries);
    struct request request = request_begin();

    REQUEST_REQUIRE(&request, pimmStart);
    return end_with_batch(&request, pimmStart, FORMAT_PLAIN, pdwBufferSize, pbBuffer,
                          pdwNumEntries);
}

DWORD WINAPI MgmGetMfeStats(PMIB_IPMCAST_MFE pimm, PDWORD pdwBufferSize, PBYTE pbBuffer,
                            DWORD dwFlags)
{
    TRACE_CALL(MgmGetMfeStats, pimm, pdwBufferSize, pbBuffer, dwFlags);
    struct request request = request_begin();
    const enum mfe_format format = request_format(&request, dwFlags);

    return end_with_one(&request, pimm, format, pdwBufferSize, pbBuffer);
}

DWORD WINAPI MgmGetFirstMfeStats(PDWORD pdwBufferSize, PBYTE pbBuffer, PDWORD pdwNumEntries,
                                 DWORD dwFlags)
{
    TRACE_CALL(MgmGetFirstMfeStats, pdwBufferSize, pbBuffer, pdwNumEntries, dwFlags);
    struct request request = request_begin();
    const enum mfe_format format = request_format(&request, dwFlags);

    return end_with_batch(&request, NULL, format, pdwBufferSize, pbBuffer, pdwNumEntries);
}

DWORD WINAPI MgmGetNextMfeStats(PMIB_IPMCAST_MFE pimmStart, PDWORD pdwBufferSize, PBYTE pbBuffer,
                                PDWORD pdwNumEntries, DWORD dwFlags)
{
    TRACE_CALL(MgmGetNextMfeStats, pimmStart, pdwBufferSize, pbBuffer, pdwNumEntries, dwFlags);
    struct request request = request_begin();
    const enum mfe_format format = request_format(&request, dwFlags);

    REQUEST_REQUIRE(&request, pimmStart);
    return end_with_batch(&request, pimmStart, format, pdwBufferSize, pbBuffer, pdwNumEntries);
}

DWORD WINAPI MgmSetMfe(HANDLE hProtocol, PMIB_IPMCAST_MFE pmimm)
{
    TRACE_CALL(MgmSetMfe, hProtocol, pmimm);
    struct request request = request_begin();

    request_client(&request, hProtocol);
    REQUEST_REQUIRE(&request, pmimm);

    struct mfe *mfe = request_mfe(&request, pmimm);

    if (mfe)
        mfe->upstream.neighbour = pmimm->dwUpStrmNgbr;
    return request_end(&request);
}

DWORD WINAPI MgmReportPacket(DWORD dwIfIndex, DWORD dwIfNextHopAddr, DWORD dwSize, PBYTE pbPacket)
{
    TRACE_CALL(MgmReportPacket, dwIfIndex, dwIfNextHopAddr, dwSize, pbPacket);
    struct request request = request_begin();
    struct packet packet = {
        .arrival = {dwIfIndex, dwIfNextHopAddr}, .size = dwSize, .bytes = pbPacket};

    REQUEST_REQUIRE(&request, pbPacket);
    if (request_ok(&request))
        request.status = packet_parse(&packet) ? packet_arrive(&packet) : STATUS_BAD_VALUE;
    return request_end(&request);
}
