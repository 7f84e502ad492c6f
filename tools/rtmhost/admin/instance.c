/* Names a configuration's pipe by a hash, and sends it the requests of --reload and --stop. */
#include "rtmhost/admin/instance.h"

#include <string.h>
#include <wchar.h>

#include "common/output.h"
#include "lib/router/admin.h"
#include "lib/text/wide.h"
#include "rtmhost/admin/listener.h"
#include "rtmhost/base/log.h"

enum {
    WAIT_SECONDS = 120 /* for a reload, or for the process to end */
};

struct pipe_name {
    wchar_t text[64];
};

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

/*
 * Hashes the folder's id and the file's name. A path would not do, because a folder has many; nor
 * would the file's id, because an editor may replace the file.
 */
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

    /* The hashes are summed, so that the order of the options does not matter. */
    for (size_t i = 0; !sources->file && i < sources->command_line.protocols.count; i++) {
        const struct protocol_config *protocol = &sources->command_line.protocols.at[i];

        hash += mix_path(mix(mix(2, protocol->family), protocol->id), protocol->dll);
    }
    (void)swprintf(name.text, COUNT_OF(name.text), L"\\\\.\\pipe\\rtmhost-%016llx", hash);
    return name;
}

bool instance_claim(const struct config_sources *sources)
{
    static struct pipe_name name;

    name = pipe_name_for(sources);
    if (listener_start(name.text))
        return true;
    log_error("this configuration is running already in this Wine prefix; to stop that rtmhost, "
              "run this one again with --stop added");
    return false;
}

static DWORD ask(const struct config_sources *sources, enum admin_verb verb, uint8_t **answer,
                 HANDLE *server)
{
    const struct pipe_name name = pipe_name_for(sources);

    return admin_ask(&(struct admin_call){.verb = verb,
                                          .transport = TRANSPORT_IPV4,
                                          .pipe = name.text,
                                          .milliseconds = WAIT_SECONDS * 1000,
                                          .process = server},
                     answer);
}

static bool report_silence(const struct config_sources *sources, DWORD status)
{
    if (status == RPC_S_UNKNOWN_IF)
        message("rtmhost: no rtmhost runs with that %s in this Wine prefix",
                sources->file ? "file" : "configuration");
    else
        message("rtmhost: the running rtmhost did not answer (%s)", error_text(status).text);
    return false;
}

bool instance_reload(const struct config_sources *sources)
{
    uint8_t *answer = NULL;
    const DWORD status = ask(sources, ADMIN_RELOAD, &answer, NULL);

    if (block_entry_count(answer) == 0)
        return report_silence(sources, status);

    const struct info_entry entry = block_entry(answer, 0);
    const char *end = (const char *)entry.data + info_entry_size(&entry);
    for (const char *line = (const char *)entry.data; line < end;) {
        const size_t length = strnlen(line, (size_t)(end - line));

        message("%.*s", (int)length, line);
        line += length + 1;
    }
    buffer_free(answer);
    return entry.type != 0;
}

/* A call that breaks off is no failure, because the process may end before its reply is read. */
bool instance_stop(const struct config_sources *sources)
{
    HANDLE server = NULL;
    const DWORD status = ask(sources, ADMIN_STOP, NULL, &server);
    DWORD exit_status = 0;

    if (!server || (status != NO_ERROR && status != RPC_S_CALL_FAILED))
        return report_silence(sources, status);
    if (WaitForSingleObject(server, WAIT_SECONDS * 1000) != WAIT_OBJECT_0) {
        message("rtmhost: it has not stopped within %d seconds", WAIT_SECONDS);
        return false;
    }
    GetExitCodeProcess(server, &exit_status);
    message("rtmhost: stopped%s", exit_status != 0 ? ", but its log names a failure" : "");
    return true;
}
