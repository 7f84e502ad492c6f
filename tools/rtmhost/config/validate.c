/*
 * A DLL's code may never return, so it runs on a thread of its own, with a copy of the protocol's
 * configuration that can be left to it.
 */
#include "rtmhost/config/validate.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "lib/os/win32_thread.h"
#include "lib/text/wide.h"
#include "rtmhost/base/log.h"
#include "rtmhost/base/watchdog.h"
#include "rtmhost/config/loader.h"

struct job {
    struct protocol_config protocol;
    struct protocol_title title;
    struct narrow file;
    enum purpose purpose;
    struct watch watch;
    struct problem problem;
    bool faultless;
};

RTM_SETTINGS_SCOPE settings_scope(const struct protocol_config *protocol, const struct data *data)
{
    const uint32_t family = protocol->family == FAMILY_IPV4 ? RTM_SETTINGS_IPV4 : RTM_SETTINGS_IPV6;
    const struct bytes *inherited = &protocol->data.block;

    if (data == &protocol->data)
        return (RTM_SETTINGS_SCOPE){family, RTM_SETTINGS_PROTOCOL, NULL, 0};
    return (RTM_SETTINGS_SCOPE){family, RTM_SETTINGS_INTERFACE, inherited->at,
                                (uint32_t)inherited->count};
}

static bool refuse(const struct job *job, uint32_t line, const char *reason)
{
    if (line != 0)
        log_line(LOG_ERROR, "%s:%" PRIu32 ": %s: %s", job->file.text, line, job->title.text,
                 reason);
    else
        log_error("%s: %s", job->title.text, reason);
    return false;
}

static bool parse(struct job *job, const RTM_SETTINGS_SCOPE *scope, struct data *data,
                  RTM_SETTINGS_FAULT *fault)
{
    const uint32_t count = (uint32_t)data->settings.count;
    RTM_SETTINGS_LINE *lines = allocate_zeroed(count * sizeof *lines);
    uint8_t *block = allocate_zeroed(RTM_SETTINGS_MAX_BLOCK);
    uint32_t size = 0;
    size_t word_count = 0;

    for (size_t i = 0; i < count; i++)
        word_count += data->settings.at[i].word_count;

    const char **words = allocate_zeroed((word_count + 1) * sizeof *words);
    for (size_t i = 0, used = 0; i < count; i++) {
        const struct setting *setting = &data->settings.at[i];
        const char *word = (const char *)setting->words.at;

        lines[i] = (RTM_SETTINGS_LINE){setting->line, setting->word_count, &words[used]};
        for (size_t j = 0; j < setting->word_count; j++, word += strlen(word) + 1)
            words[used++] = word;
    }

    const bool parsed =
        WATCHED(&job->watch, "Parse", NULL,
                (DWORD)job->protocol.offer->Parse(scope, lines, count, block, &size, fault)) &&
        size <= RTM_SETTINGS_MAX_BLOCK;
    ARRAY_CLEAR(&data->block);
    bytes_append(&data->block, block, parsed ? size : 0);
    free(words);
    free(lines);
    free(block);
    return parsed;
}

/* `interface` is NULL for the protocol's own data. */
static bool check_data(struct job *job, struct data *data, const char *interface)
{
    const RTM_SETTINGS_SCOPE scope = settings_scope(&job->protocol, data);
    const RTM_PROTOCOL_SETTINGS *offer = job->protocol.offer;
    RTM_SETTINGS_FAULT fault = {.Message = "it gives no reason"};

    if ((data->settings.count == 0 || parse(job, &scope, data, &fault)) &&
        WATCHED(&job->watch, "Check", interface,
                (DWORD)offer->Check(&scope, data->block.at, (uint32_t)data->block.count, &fault)))
        return true;

    fault.Message[sizeof fault.Message - 1] = '\0';
    if (data->line != 0)
        return refuse(job, fault.Line != 0 ? fault.Line : data->line, fault.Message);
    fail(&job->problem, "it refuses its %s%s%s: %s", interface ? "data for " : "global data",
         interface ? interface : "",
         data->revision == 0 && data_is_given(data) ? " in the registry" : "", fault.Message);
    return refuse(job, 0, job->problem.text);
}

/* The registry's entry is not used, and so not checked, where a stronger source has data. */
static bool is_overridden(const struct protocol_config *protocol,
                          const struct interface_config *entry)
{
    for (size_t i = 0; entry->origin == ORIGIN_REGISTRY && i < protocol->interfaces.count; i++) {
        const struct interface_config *other = &protocol->interfaces.at[i];

        if (other->origin != ORIGIN_REGISTRY && data_is_given(&other->data) &&
            (other->origin == ORIGIN_WILDCARD || strcmp(other->name.text, entry->name.text) == 0))
            return true;
    }
    return false;
}

static void warn_if_no_interface(struct job *job)
{
    const struct protocol_config *protocol = &job->protocol;
    const RTM_SETTINGS_SCOPE scope = settings_scope(protocol, &protocol->data);

    if (protocol->offer->Version < 2 || !protocol->offer->WarnOfNoInterface)
        return;
    for (size_t i = 0; i < protocol->interfaces.count; i++) {
        if (!protocol->interfaces.at[i].withheld)
            return;
    }
    watch_enter(&job->watch, "WarnOfNoInterface", NULL);
    const char *warning = protocol->offer->WarnOfNoInterface(&scope, protocol->data.block.at,
                                                             (uint32_t)protocol->data.block.count);
    watch_leave(&job->watch, NO_ERROR);
    if (warning)
        log_warning("%s: %s", job->title.text, warning);
}

static bool check_all(struct job *job)
{
    struct protocol_config *protocol = &job->protocol;
    bool faultless = true;

    if (!(protocol->offer->Families & settings_scope(protocol, &protocol->data).Family))
        return refuse(job, protocol->line,
                      protocol->family == FAMILY_IPV6 ? "it does not route IPv6"
                                                      : "it does not route IPv4");
    if (!check_data(job, &protocol->data, NULL))
        return false;
    warn_if_no_interface(job);
    for (size_t i = 0; i < protocol->interfaces.count; i++) {
        struct interface_config *entry = &protocol->interfaces.at[i];

        if (!is_overridden(protocol, entry))
            faultless &= check_data(job, &entry->data, entry->name.text);
    }
    return faultless;
}

/* Returns 0 if the protocol has no named settings. */
static uint32_t line_of_first_setting(const struct protocol_config *protocol)
{
    const struct data *data = &protocol->data;

    for (size_t i = 0; data->settings.count == 0 && i < protocol->interfaces.count; i++)
        data = &protocol->interfaces.at[i].data;
    return data->settings.count > 0 ? data->line : 0;
}

static bool load_and_check(struct job *job)
{
    struct protocol_config *protocol = &job->protocol;
    const uint32_t setting_line = line_of_first_setting(protocol);

    watch_enter(&job->watch, "DllMain", NULL);
    HMODULE module = loader_load(protocol->dll, &job->problem);
    watch_leave(&job->watch, NO_ERROR);

    protocol->module = module;
    (void)snprintf(protocol->load_failure, sizeof protocol->load_failure, "%.*s", PATH_SIZE - 1,
                   module ? "" : job->problem.text);
    if (!module && job->purpose == PURPOSE_CHECK) {
        log_warning("note: %s: its data is not checked: %s", job->title.text, job->problem.text);
        return true;
    }
    /* A missing DLL is left to fail when its protocol starts, unless it has named settings. */
    if (!module)
        return setting_line == 0 || refuse(job, protocol->line, job->problem.text);

    const RTM_GET_PROTOCOL_SETTINGS entry = loader_find_settings(module);
    watch_enter(&job->watch, RTM_SETTINGS_EXPORT, NULL);
    protocol->offer = entry ? entry(protocol->id) : NULL;
    watch_leave(&job->watch, NO_ERROR);
    if (protocol->offer)
        return check_all(job);
    return setting_line == 0 ||
           refuse(job, setting_line, "it takes no named settings, so expected " STATEMENT_NAMES);
}

static DWORD WINAPI run_job(void *argument)
{
    struct job *job = argument;

    job->faultless = load_and_check(job);
    return 0;
}

bool validate_protocol(struct protocol_config *protocol, const wchar_t *file, enum purpose purpose)
{
    struct job *job = allocate_zeroed(sizeof *job);

    job->protocol = protocol_config_copy(protocol);
    job->title = protocol_title(protocol);
    job->file = to_narrow(file ? file : L"");
    job->purpose = purpose;
    job->watch.title = job->title.text;

    HANDLE thread = win32_thread_create(run_job, job);
    const bool abandoned = thread && WaitForSingleObject(thread, STOP_SECONDS * 1000) != 0;

    if (thread)
        CloseHandle(thread);
    else
        refuse(job, 0, "there is no thread to check its data");
    if (abandoned)
        return refuse(job, 0, "its data could not be checked in time");

    const bool faultless = job->faultless;
    protocol_config_free(protocol);
    *protocol = job->protocol;
    free(job);
    return faultless;
}

bool validate_config(struct config *config, enum purpose purpose)
{
    bool faultless = true;

    for (size_t i = 0; i < config->protocols.count; i++)
        faultless &= validate_protocol(&config->protocols.at[i], config->sources->file, purpose);
    return faultless;
}
