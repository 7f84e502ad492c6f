/* Each entry that is set makes an edited copy of the configuration, which the router then tries. */
#include "rtmhost/admin/live_blocks.h"

#include <inttypes.h>
#include <string.h>

#include <ipinfoid.h>

#include "lib/router/admin.h"
#include "rtmhost/config/installed.h"
#include "rtmhost/config/validate.h"
#include "rtmhost/proto/thread.h"
#include "rtmhost/router/router.h"
#include "rtmhost/routes/state.h"

enum {
    MAX_ENTRIES = 256 /* in one block */
};

static uint32_t last_revision;

static bool is_place_of(const struct place *place, const struct interface_name *name)
{
    return place->interface.index != 0 ? interface_is_named(&place->interface, name)
                                       : _stricmp(place->interface.name.text, name->text) == 0;
}

/* NULL for an interface that has no block. If it has several keys, the last one's wins. */
static struct stored_block *find_block(struct stored *stored, const struct place *place)
{
    if (place->kind != PLACE_INTERFACE)
        return &(place->kind == PLACE_GLOBAL ? stored->global : stored->client)[place->family];
    for (size_t i = stored->interfaces.count; i-- > 0;) {
        if (is_place_of(place, &stored->interfaces.at[i].name))
            return &stored->interfaces.at[i].blocks[place->family];
    }
    return NULL;
}

static bool is_configured(const struct place *place)
{
    for (size_t i = 0; i < state.config.protocols.count; i++) {
        const struct protocol_config *protocol = &state.config.protocols.at[i];

        for (size_t j = 0; j < protocol->interfaces.count; j++) {
            if (protocol->interfaces.at[j].origin != ORIGIN_WILDCARD &&
                is_place_of(place, &protocol->interfaces.at[j].name))
                return true;
        }
    }
    return find_block(&state.config.stored, place) != NULL;
}

bool place_find_interface(struct place *place, const wchar_t *name)
{
    const struct interface_name wanted = interface_name_of(name);

    AcquireSRWLockShared(&state.lock);
    const struct interface *found = interfaces_find_named(&state.interfaces, &wanted);
    place->interface = found ? *found : (struct interface){.name = wanted};
    ReleaseSRWLockShared(&state.lock);

    memset(place->interface.addresses, 0, sizeof place->interface.addresses);
    place->kind = PLACE_INTERFACE;
    return place->interface.index != 0 || is_configured(place);
}

/* The protocol's data here: what it says itself, or else what it was given. False if it has none.
 */
static bool fetch_data(const struct place *place, const struct protocol_config *config,
                       struct bytes *data)
{
    struct protocol *protocol = router_find(config->family, config->id);
    struct interface_config entry = {.data = config->data};

    if (config->family != place->family || !protocol ||
        (place->kind == PLACE_INTERFACE &&
         (place->interface.index == 0 || !config_for_interface(config, &place->interface, &entry))))
        return false;
    if (driver_get_info(protocol, place->interface.index, data) != NO_ERROR || data->count == 0)
        bytes_append(data, entry.data.block.at, entry.data.block.count);
    return true;
}

static bool has_entry(const struct bytes *block, uint32_t type)
{
    for (uint32_t i = 0; block->count > 0 && i < block_entry_count(block->at); i++) {
        if (block_entry(block->at, i).type == type)
            return true;
    }
    return false;
}

struct bytes live_block_get(const struct place *place)
{
    const struct stored_block *stored = find_block(&state.config.stored, place);
    struct bytes block = stored && stored->bytes.count > 0
                             ? bytes_copy(&stored->bytes)
                             : info_block_build(&(struct info_entries){0});

    block.count = block_size(block.at);
    for (size_t i = 0; place->kind != PLACE_CLIENT && i < state.config.protocols.count; i++) {
        const struct protocol_config *config = &state.config.protocols.at[i];
        struct bytes data = {0};

        if (fetch_data(place, config, &data) && (data.count > 0 || has_entry(&block, config->id)))
            info_block_replace(&block, config->id,
                               &(struct info_entry){config->id, (uint32_t)data.count, 1, data.at},
                               1);
        ARRAY_CLEAR(&data);
    }
    return block;
}

/* Takes ownership of `config`. */
static DWORD apply(struct config *config)
{
    const struct outcome outcome = router_reconfigure(config, CHANGE_EDIT);

    return outcome.verdict == VERDICT_PENDING ? ERROR_TIMEOUT : outcome.refusal;
}

static struct stored_block *block_to_edit(struct stored *stored, const struct place *place)
{
    if (!find_block(stored, place))
        ARRAY_ADD(&stored->interfaces)->name = place->interface.name;
    return find_block(stored, place);
}

/* A copy of the configuration, with these entries in the place of those of their type. */
static struct config config_with(const struct place *place, uint32_t type,
                                 const struct info_entry entries[], size_t count)
{
    struct config config = config_copy(&state.config);

    info_block_replace(&block_to_edit(&config.stored, place)->bytes, type, entries, count);
    return config;
}

static DWORD set_manager_entries(const struct place *place, uint32_t type,
                                 const struct info_entries *entries)
{
    struct problem problem;

    for (size_t i = 0; i < entries->count; i++) {
        if (!stored_check_manager_entry(place->family, &entries->at[i], &problem)) {
            log_error("a block from an MprAdmin call: %s", problem.text);
            return ERROR_INVALID_PARAMETER;
        }
    }

    struct config config = config_with(place, type, entries->at, entries->count);
    stored_retake_manager_entries(&config);

    const DWORD status = apply(&config);
    if (type == IP_ROUTE_INFO)
        router_report_waiting();
    return status;
}

/* `entry` is NULL to take the interface away. */
static void set_data(struct protocol_config *protocol, const struct place *place,
                     const struct info_entry *entry)
{
    struct data *data = &protocol->data;

    if (place->kind == PLACE_INTERFACE) {
        struct interface_config *own = NULL;

        for (size_t i = 0; i < protocol->interfaces.count; i++) {
            if (protocol->interfaces.at[i].origin == ORIGIN_ADMIN &&
                is_place_of(place, &protocol->interfaces.at[i].name))
                own = &protocol->interfaces.at[i];
        }
        own = own ? own : ARRAY_ADD(&protocol->interfaces);
        own->name = place->interface.name;
        own->origin = ORIGIN_ADMIN;
        own->withheld = !entry;
        data = &own->data;
    }
    data_free(data);
    *data = (struct data){.revision = ++last_revision};
    if (entry)
        data->block = info_entry_data(entry);
}

/* NULL if it is not installed, or there are too many. */
static struct protocol_config *add_installed(struct config *config, enum family family, uint32_t id,
                                             DWORD *status)
{
    wchar_t dll[PATH_SIZE];
    struct problem problem;

    if (!registry_find_installed(family, id, dll)) {
        log_warning("an MprAdmin call has set an entry for protocol%s %" PRIu32
                    ", which is not installed",
                    family == FAMILY_IPV6 ? "6" : "", id);
        return NULL;
    }

    struct protocol_config *protocol = config_add_protocol(config, family, id, &problem);
    if (!protocol) {
        log_error("%s", problem.text);
        *status = ERROR_NOT_ENOUGH_MEMORY;
        return NULL;
    }
    memcpy(protocol->dll, dll, sizeof dll);
    protocol->is_installed = true;
    stored_take_interfaces(&config->stored, protocol);
    return protocol;
}

static DWORD stop_protocol(const struct place *place, uint32_t id)
{
    struct protocol *protocol = router_find(place->family, id);
    const DWORD status = protocol ? router_retire(protocol) : NO_ERROR;
    struct config config = config_with(place, id, NULL, 0);
    struct protocol_config *kept = config_find_protocol(&config, place->family, id);

    if (kept)
        kept->is_retired = true;
    apply(&config);
    return status;
}

/* If it cannot be started, the configuration is left as it was. */
static DWORD start_protocol(struct config *config, enum family family, uint32_t id)
{
    struct config before = config_copy(&state.config);

    /* Another protocol may refuse something just now, and so undo the edit. */
    DWORD status = apply(config);
    if (status == NO_ERROR)
        status = router_launch(config_find_protocol(&state.config, family, id));
    if (router_find(family, id)) {
        config_free(&before);
        router_report_waiting();
    } else {
        apply(&before);
    }
    return status;
}

/* `entry` is NULL only for an interface's block, to remove the protocol's. */
static DWORD set_protocol_entry(const struct place *place, uint32_t id,
                                const struct info_entry *entry)
{
    const struct protocol *running = router_find(place->family, id);
    const struct protocol_config *current = config_find_protocol(&state.config, place->family, id);
    const bool starts = place->kind == PLACE_GLOBAL && !running;

    if (place->kind == PLACE_GLOBAL && running && (!current || current->is_retired)) {
        protocol_say(running, LOG_ERROR, "it cannot be started again until it has stopped");
        return ERROR_TIMEOUT;
    }

    struct config config = config_with(place, id, entry, entry ? 1 : 0);
    DWORD status = NO_ERROR;

    /* One that only the registry named may have been installed afresh, with another DLL. */
    struct protocol_config *protocol = config_find_protocol(&config, place->family, id);
    if (starts && protocol && protocol->is_installed &&
        !registry_find_installed(place->family, id, protocol->dll) && protocol->is_retired) {
        config_remove_protocol(&config, place->family, id);
        protocol = NULL;
    }
    if (starts && !protocol)
        protocol = add_installed(&config, place->family, id, &status);
    if (protocol) {
        if (starts)
            protocol->is_retired = false;
        set_data(protocol, place, entry);
        if (!settings_settle_protocol(protocol, state.config.file, PURPOSE_RUN))
            status = ERROR_INVALID_PARAMETER;
    }
    if (status != NO_ERROR) {
        config_free(&config);
        return status;
    }
    if (starts && protocol)
        return start_protocol(&config, place->family, id);

    /* The same data may have been set before, and still be waiting. */
    status = apply(&config);
    return status == NO_ERROR && running && driver_is_behind(running) ? ERROR_TIMEOUT : status;
}

/*
 * An installer sends back all that it fetched. For a protocol with no data that is one item of no
 * bytes, which must not be taken for an order to stop it.
 */
static bool is_echo_of_nothing(const struct place *place, const struct info_entry *entry)
{
    const struct stored_block *stored = find_block(&state.config.stored, place);

    for (uint32_t i = 0; stored && stored->bytes.count > 0 && entry->item_count == 1 &&
                         i < block_entry_count(stored->bytes.at);
         i++) {
        const struct info_entry kept = block_entry(stored->bytes.at, i);

        if (kept.type == entry->type)
            return info_entry_size(&kept) == 0;
    }
    return false;
}

/* `first` is the first entry of its type among `all`. */
static DWORD set_type(const struct place *place, const struct info_entries *all,
                      const struct info_entry *first)
{
    struct info_entries filled = {0};
    DWORD status = NO_ERROR;

    for (const struct info_entry *entry = first; entry < all->at + all->count; entry++) {
        if (entry->type == first->type && info_entry_size(entry) > 0)
            *ARRAY_ADD(&filled) = *entry;
    }
    if (is_manager_type(first->type))
        status = set_manager_entries(place, first->type, &filled);
    else if (filled.count > 0)
        status = set_protocol_entry(place, first->type, filled.at);
    else if (!is_echo_of_nothing(place, first))
        status = place->kind == PLACE_GLOBAL ? stop_protocol(place, first->type)
                                             : set_protocol_entry(place, first->type, NULL);
    ARRAY_CLEAR(&filled);
    return status;
}

static bool is_first_of_type(const struct info_entries *entries, size_t position)
{
    for (size_t i = 0; i < position; i++) {
        if (entries->at[i].type == entries->at[position].type)
            return false;
    }
    return true;
}

/* Whether the block that results is within the limits. */
static bool fits(const struct place *place, const struct info_entries *entries)
{
    const struct stored_block *stored = find_block(&state.config.stored, place);
    struct info_entries all = info_block_entries(stored ? &stored->bytes : &(struct bytes){0});
    size_t kept = 0;

    for (size_t i = 0; i < all.count; i++) {
        bool replaced = false;

        for (size_t j = 0; j < entries->count; j++)
            replaced |= entries->at[j].type == all.at[i].type;
        if (!replaced)
            all.at[kept++] = all.at[i];
    }
    all.count = kept;
    for (size_t i = 0; i < entries->count; i++) {
        if (info_entry_size(&entries->at[i]) > 0)
            *ARRAY_ADD(&all) = entries->at[i];
    }

    const bool result =
        all.count <= MAX_ENTRIES && block_measure(all.at, all.count) - 1 < ADMIN_MAX_BLOCK;
    ARRAY_CLEAR(&all);
    return result;
}

DWORD live_block_set(const struct place *place, const struct bytes *block)
{
    if (place->kind == PLACE_CLIENT) {
        struct config config = config_copy(&state.config);
        struct stored_block *client = find_block(&config.stored, place);

        ARRAY_CLEAR(&client->bytes);
        client->bytes = bytes_copy(block);
        return apply(&config);
    }

    struct info_entries entries = info_block_entries(block);
    const bool is_modest = entries.count <= MAX_ENTRIES && fits(place, &entries);
    DWORD status = is_modest ? NO_ERROR : ERROR_INVALID_PARAMETER;

    if (!is_modest)
        log_error("a block from an MprAdmin call is refused: the most is %d entries and %d MiB",
                  MAX_ENTRIES, ADMIN_MAX_BLOCK >> 20);
    for (size_t i = 0; is_modest && i < entries.count; i++) {
        const DWORD result =
            is_first_of_type(&entries, i) ? set_type(place, &entries, &entries.at[i]) : NO_ERROR;

        if (status == NO_ERROR)
            status = result;
    }
    ARRAY_CLEAR(&entries);
    return status;
}
