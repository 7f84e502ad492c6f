/*
 * A request is one byte. The reply is a byte that says whether it succeeded, and then the lines
 * that were logged meanwhile, each with a NUL.
 */
#include "rtmhost/admin/instance.h"

#include <string.h>
#include <wchar.h>

#include "common/output.h"
#include "lib/text/wide.h"
#include "rtmhost/admin/listener.h"
#include "rtmhost/base/signals.h"
#include "rtmhost/router/reconfigure.h"
#include "rtmhost/router/router.h"

enum request {
    REQUEST_RELOAD = 'r',
    REQUEST_STOP = 's',
};

enum {
    STOP_WAIT_SECONDS = 120
};

struct pipe_name {
    wchar_t text[64];
};

static const struct config_sources *own_sources;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return (hash ^ value) * UINT64_C(0x100000001B3);
}

static uint64_t mix_path(uint64_t hash, const wchar_t *path)
{
    for (; *path != L'\0'; path++)
        hash = mix(hash, towlower(*path));
    return hash;
}

/* A folder has many paths, and an editor may replace the file: so the folder's id, and a name. */
static uint64_t hash_file(const wchar_t *file)
{
    wchar_t path[PATH_SIZE] = {0};
    wchar_t *name = NULL;
    BY_HANDLE_FILE_INFORMATION id;

    if (GetFullPathNameW(file, PATH_SIZE, path, &name) >= PATH_SIZE || !name)
        return mix_path(1, file);

    uint64_t hash = mix_path(1, name);
    *name = L'\0';

    HANDLE folder = CreateFileW(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (folder != INVALID_HANDLE_VALUE && GetFileInformationByHandle(folder, &id))
        hash = mix(mix(mix(hash, id.dwVolumeSerialNumber), id.nFileIndexHigh), id.nFileIndexLow);
    else
        hash = mix_path(hash, path);
    if (folder != INVALID_HANDLE_VALUE)
        CloseHandle(folder);
    return hash;
}

static struct pipe_name pipe_name_for(const struct config_sources *sources)
{
    struct pipe_name name;
    uint64_t hash = sources->file ? hash_file(sources->file) : 0;

    /* A sum, so that their order does not matter. */
    for (size_t i = 0; !sources->file && i < sources->command_line.protocols.count; i++) {
        const struct protocol_config *protocol = &sources->command_line.protocols.at[i];

        hash += mix_path(mix(mix(2, protocol->family), protocol->id), protocol->dll);
    }
    (void)swprintf(name.text, COUNT_OF(name.text), L"\\\\.\\pipe\\rtmhost-%016llx", hash);
    return name;
}

static void answer(const struct bytes *request, struct bytes *reply)
{
    const uint8_t verb = request->count == 1 ? request->at[0] : 0;

    *ARRAY_ADD(reply) = verb == REQUEST_STOP;
    if (verb == REQUEST_STOP) {
        signals_order_stop();
    } else if (verb == REQUEST_RELOAD) {
        router_lock();
        log_transcribe(reply);

        const bool reloaded = reload(own_sources);
        log_transcribe(NULL);
        router_unlock();
        reply->at[0] = reloaded;
    }
}

bool instance_claim(const struct config_sources *sources)
{
    static struct pipe_name name;

    own_sources = sources;
    name = pipe_name_for(sources);
    if (pipe_serve(name.text, 1, answer))
        return true;
    log_error("this configuration is running already in this Wine prefix; to stop that rtmhost, "
              "run this one again with --stop added");
    return false;
}

/* `server` is as for pipe_ask. */
static DWORD ask(const struct config_sources *sources, enum request verb, struct bytes *reply,
                 HANDLE *server)
{
    const struct bytes request = {&(uint8_t){(uint8_t)verb}, 1};
    const DWORD status = pipe_ask(pipe_name_for(sources).text, &request, reply, server);

    if (status == ERROR_FILE_NOT_FOUND)
        message("rtmhost: no rtmhost runs with that %s in this Wine prefix",
                sources->file ? "file" : "configuration");
    return status;
}

static bool report_silence(DWORD status)
{
    if (status != ERROR_FILE_NOT_FOUND)
        message("rtmhost: the running rtmhost did not answer (%s)", error_text(status).text);
    return false;
}

bool instance_reload(const struct config_sources *sources)
{
    struct bytes reply = {0};
    HANDLE server = NULL;
    const DWORD status = ask(sources, REQUEST_RELOAD, &reply, &server);
    const size_t size = reply.count;

    *ARRAY_ADD(&reply) = '\0';
    for (size_t at = 1; at < size; at += strlen((const char *)&reply.at[at]) + 1)
        message("%s", (const char *)&reply.at[at]);

    const bool reloaded = status == NO_ERROR ? reply.at[0] != 0 : report_silence(status);
    ARRAY_CLEAR(&reply);
    return reloaded;
}

/* The process may end before its reply is read, so only its end counts. */
bool instance_stop(const struct config_sources *sources)
{
    struct bytes reply = {0};
    HANDLE server = NULL;
    const DWORD status = ask(sources, REQUEST_STOP, &reply, &server);
    DWORD exit_status = 0;

    ARRAY_CLEAR(&reply);
    if (!server)
        return report_silence(status);
    if (WaitForSingleObject(server, STOP_WAIT_SECONDS * 1000) != WAIT_OBJECT_0) {
        message("rtmhost: it has not stopped within %d seconds", STOP_WAIT_SECONDS);
        return false;
    }
    GetExitCodeProcess(server, &exit_status);
    message("rtmhost: stopped%s", exit_status != 0 ? ", but its log names a failure" : "");
    return true;
}
