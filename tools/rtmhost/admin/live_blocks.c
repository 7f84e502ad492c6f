/* Each entry that is set makes an edited copy of the configuration, which the router then tries. */
#include "rtmhost/admin/live_blocks.h"

#include <inttypes.h>
#include <string.h>

#include "lib/router/admin.h"
#include "rtmhost/config/installed.h"
#include "rtmhost/config/sources.h"
#include "rtmhost/config/validate.h"
#include "rtmhost/proto/thread.h"
#include "rtmhost/router/router.h"

enum {
    MAX_ENTRIES = 256 /* in one block */
};

struct info_entries {
    ARRAY_OF(struct info_entry);
};

static uint32_t last_revision;

static bool is_for_interface(const struct block_id *id, const struct interface_name *name)
{
    return id->interface.index != 0 ? interface_is_named(&id->interface, name)
                                    : _stricmp(id->interface.name.text, name->text) == 0;
}

/* NULL for an interface that has no block. If it has several keys, the last one's wins. */
static struct stored_block *find_block(const struct config *config, const struct block_id *id)
{
    for (size_t i = config->blocks.count; i-- > 0;) {
        struct stored_block *stored = &config->blocks.at[i];

        if (stored->kind == id->kind && stored->family == id->family &&
            (id->kind != BLOCK_INTERFACE || is_for_interface(id, &stored->name)))
            return stored;
    }
    return NULL;
}

static const uint8_t *current_block(const struct block_id *id)
{
    const struct stored_block *stored = find_block(state_config(), id);

    return stored ? stored->block : NULL;
}

static struct stored_block *block_to_edit(struct config *config, const struct block_id *id)
{
    if (!find_block(config, id))
        *ARRAY_ADD(&config->blocks) = (struct stored_block){
            .kind = id->kind, .family = id->family, .name = id->interface.name};
    return find_block(config, id);
}

static bool is_configured(const struct config *config, const struct block_id *id)
{
    for (size_t i = 0; i < config->protocols.count; i++) {
        const struct protocol_config *protocol = &config->protocols.at[i];

        for (size_t j = 0; j < protocol->interfaces.count; j++) {
            if (protocol->interfaces.at[j].origin != ORIGIN_WILDCARD &&
                is_for_interface(id, &protocol->interfaces.at[j].name))
                return true;
        }
    }
    for (size_t i = 0; i < config->blocks.count; i++) {
        if (config->blocks.at[i].kind == BLOCK_INTERFACE &&
            is_for_interface(id, &config->blocks.at[i].name))
            return true;
    }
    return false;
}

bool block_id_set_interface(struct block_id *id, const wchar_t *name)
{
    const struct interface_name wanted = interface_name_of(name);
    struct state state = state_hold();
    const struct interface *found = interfaces_find_named(state.interfaces, &wanted);

    id->interface = found ? *found : (struct interface){.name = wanted};
    memset(id->interface.addresses, 0, sizeof id->interface.addresses);
    state_release(&state);
    return id->interface.index != 0 || is_configured(state_config(), id);
}

/* Gives what a protocol says its data is, or else what it was given. False if it has none here. */
static bool fetch_data(const struct block_id *id, const struct protocol_config *config,
                       struct bytes *data)
{
    struct protocol *protocol = router_find(config->family, config->id);
    struct interface_config entry = {.data = config->data};

    if (config->family != id->family || !protocol ||
        (id->kind == BLOCK_INTERFACE &&
         (id->interface.index == 0 || !config_for_interface(config, &id->interface, &entry))))
        return false;
    if (thread_get_info(protocol, id->interface.index, data) != NO_ERROR || data->count == 0)
        bytes_append(data, entry.data.block.at, entry.data.block.count);
    return true;
}

uint8_t *live_block_get(const struct block_id *id)
{
    const struct config *running = state_config();
    uint8_t *block = block_copy(current_block(id));

    for (size_t i = 0; id->kind != BLOCK_CLIENT && i < running->protocols.count; i++) {
        const struct protocol_config *config = &running->protocols.at[i];
        struct bytes data = {0};

        if (fetch_data(id, config, &data) &&
            (data.count > 0 || block_find(block, config->id, &(struct info_entry){0})))
            block_replace(&block, config->id,
                          &(struct info_entry){config->id, (uint32_t)data.count, 1, data.at}, 1);
        ARRAY_CLEAR(&data);
    }
    return block;
}

/* A copy of the configuration, with these entries in the place of those of their type. */
static struct config *config_with(const struct block_id *id, uint32_t type,
                                  const struct info_entry entries[], size_t count)
{
    struct config *config = config_copy(state_config());

    block_replace(&block_to_edit(config, id)->block, type, entries, count);
    return config;
}

static DWORD set_manager_entries(const struct block_id *id, uint32_t type,
                                 const struct info_entries *entries)
{
    struct config *config = config_with(id, type, entries->at, entries->count);
    struct problem problem;

    /* This loop only checks the entries: what it adds is replaced when all blocks are read. */
    for (size_t i = 0; i < entries->count; i++) {
        if (!config_take_manager_entry(config, find_block(config, id), &entries->at[i], &problem)) {
            log_error("a block from an MprAdmin call: %s", problem.text);
            config_free(config);
            return ERROR_INVALID_PARAMETER;
        }
    }
    config_take_manager_entries(config);

    const DWORD status = reconfigure_edit(config);
    if (type == IP_ROUTE_INFO)
        router_report_waiting();
    return status;
}

/* `entry` is NULL to take the interface away. */
static void set_data(struct protocol_config *protocol, const struct block_id *id,
                     const struct info_entry *entry)
{
    struct data *data = &protocol->data;

    if (id->kind == BLOCK_INTERFACE) {
        struct interface_config *own = NULL;

        for (size_t i = 0; i < protocol->interfaces.count; i++) {
            if (protocol->interfaces.at[i].origin == ORIGIN_ADMIN &&
                is_for_interface(id, &protocol->interfaces.at[i].name))
                own = &protocol->interfaces.at[i];
        }
        own = own ? own : ARRAY_ADD(&protocol->interfaces);
        own->name = id->interface.name;
        own->origin = ORIGIN_ADMIN;
        own->withheld = !entry;
        data = &own->data;
    }
    data_free(data);
    *data = (struct data){.revision = ++last_revision};
    if (entry)
        data->block = data_of_entry(entry);
}

/* NULL if the protocol is not installed, or there are too many. */
static struct protocol_config *add_installed(struct config *config, enum family family,
                                             uint32_t protocol_id, DWORD *status)
{
    wchar_t dll[PATH_SIZE];
    struct problem problem;

    if (!installed_find(family, protocol_id, dll)) {
        log_warning("an MprAdmin call has set an entry for protocol%s %" PRIu32
                    ", which is not installed",
                    family == FAMILY_IPV6 ? "6" : "", protocol_id);
        return NULL;
    }

    struct protocol_config *protocol = config_add_protocol(config, family, protocol_id, &problem);
    if (!protocol) {
        log_error("%s", problem.text);
        *status = ERROR_NOT_ENOUGH_MEMORY;
        return NULL;
    }
    memcpy(protocol->dll, dll, sizeof dll);
    protocol->is_installed = true;
    config_take_interfaces(config, protocol);
    return protocol;
}

static DWORD stop_protocol(const struct block_id *id, uint32_t protocol_id)
{
    struct protocol *protocol = router_find(id->family, protocol_id);
    const DWORD status = protocol ? router_retire(protocol) : NO_ERROR;
    struct config *config = config_with(id, protocol_id, NULL, 0);
    struct protocol_config *kept = config_find_protocol(config, id->family, protocol_id);

    if (kept)
        kept->is_retired = true;
    reconfigure_edit(config);
    return status;
}

/* If the protocol cannot be started, the configuration is left as it was. */
static DWORD start_protocol(struct config *config, enum family family, uint32_t protocol_id)
{
    struct state before = state_hold();

    /* Another protocol may refuse something just now, and so undo the edit. */
    DWORD status = reconfigure_edit(config);
    if (status == NO_ERROR)
        status = router_launch(config_find_protocol(state_config(), family, protocol_id));
    if (router_find(family, protocol_id))
        router_report_waiting();
    else
        reconfigure_edit(before.config);
    state_release(&before);
    return status;
}

/* `entry` is NULL only for an interface's block, to remove the protocol's. */
static DWORD set_protocol_entry(const struct block_id *id, uint32_t protocol_id,
                                const struct info_entry *entry)
{
    const struct protocol *running = router_find(id->family, protocol_id);
    const struct protocol_config *current =
        config_find_protocol(state_config(), id->family, protocol_id);
    const bool starts = id->kind == BLOCK_GLOBAL && !running;

    if (id->kind == BLOCK_GLOBAL && running && (!current || current->is_retired)) {
        protocol_say(running, LOG_ERROR, "it cannot be started again until it has stopped");
        return ERROR_TIMEOUT;
    }

    struct config *config = config_with(id, protocol_id, entry, entry ? 1 : 0);
    DWORD status = NO_ERROR;

    /* A protocol whose DLL the registry names may have been installed afresh, with a new DLL. */
    struct protocol_config *protocol = config_find_protocol(config, id->family, protocol_id);
    if (starts && protocol && protocol->is_installed &&
        !installed_find(id->family, protocol_id, protocol->dll) && protocol->is_retired) {
        config_remove_protocol(config, id->family, protocol_id);
        protocol = NULL;
    }
    if (starts && !protocol)
        protocol = add_installed(config, id->family, protocol_id, &status);
    if (protocol) {
        if (starts)
            protocol->is_retired = false;
        set_data(protocol, id, entry);
        if (!validate_protocol(protocol, config->sources->file, PURPOSE_RUN))
            status = ERROR_INVALID_PARAMETER;
    }
    if (status != NO_ERROR) {
        config_free(config);
        return status;
    }
    if (starts && protocol)
        return start_protocol(config, id->family, protocol_id);

    /* The same data may have been set before, and still be waiting. */
    status = reconfigure_edit(config);
    return status == NO_ERROR && running && thread_is_behind(running) ? ERROR_TIMEOUT : status;
}

/*
 * An installer sends back all that it fetched. For a protocol with no data that is one item of no
 * bytes, which must not be taken for an order to stop it.
 */
static bool is_echo_of_nothing(const struct block_id *id, const struct info_entry *entry)
{
    struct info_entry kept;

    return entry->item_count == 1 && block_find(current_block(id), entry->type, &kept) &&
           info_entry_size(&kept) == 0;
}

/* Applies all the entries of one type, unless an earlier entry of `block` has done so. */
static DWORD set_type(const struct block_id *id, const uint8_t *block, uint32_t position)
{
    const struct info_entry first = block_entry(block, position);
    struct info_entries filled = {0};
    DWORD status = NO_ERROR;

    for (uint32_t i = 0; i < block_entry_count(block); i++) {
        const struct info_entry entry = block_entry(block, i);

        if (entry.type == first.type && i < position)
            return NO_ERROR;
        if (entry.type == first.type && info_entry_size(&entry) > 0)
            *ARRAY_ADD(&filled) = entry;
    }
    if (is_manager_type(first.type))
        status = set_manager_entries(id, first.type, &filled);
    else if (filled.count > 0)
        status = set_protocol_entry(id, first.type, filled.at);
    else if (!is_echo_of_nothing(id, &first))
        status = id->kind == BLOCK_GLOBAL ? stop_protocol(id, first.type)
                                          : set_protocol_entry(id, first.type, NULL);
    ARRAY_CLEAR(&filled);
    return status;
}

/* Whether the block that results from setting `block` over `old` is within the limits. */
static bool fits(const uint8_t *old, const uint8_t *block)
{
    struct info_entries all = {0};

    for (uint32_t i = 0; i < block_entry_count(old); i++) {
        if (!block_find(block, block_entry(old, i).type, &(struct info_entry){0}))
            *ARRAY_ADD(&all) = block_entry(old, i);
    }
    for (uint32_t i = 0; i < block_entry_count(block); i++) {
        const struct info_entry entry = block_entry(block, i);

        if (info_entry_size(&entry) > 0)
            *ARRAY_ADD(&all) = entry;
    }

    const uint32_t size =
        block_measure(&(struct block_edit){.entries = all.at, .count = all.count});
    const bool result = all.count <= MAX_ENTRIES && size > 0 && size <= ADMIN_MAX_BLOCK;
    ARRAY_CLEAR(&all);
    return result;
}

DWORD live_block_set(const struct block_id *id, const uint8_t *block)
{
    DWORD status = NO_ERROR;

    if (id->kind == BLOCK_CLIENT) {
        struct config *config = config_copy(state_config());
        struct stored_block *client = block_to_edit(config, id);

        buffer_free(client->block);
        client->block = block_copy(block);
        return reconfigure_edit(config);
    }
    if (block_entry_count(block) > MAX_ENTRIES || !fits(current_block(id), block)) {
        log_error("a block from an MprAdmin call is refused: the most is %d entries and %d MiB",
                  MAX_ENTRIES, ADMIN_MAX_BLOCK >> 20);
        return ERROR_INVALID_PARAMETER;
    }
    for (uint32_t i = 0; i < block_entry_count(block); i++) {
        const DWORD result = set_type(id, block, i);

        if (status == NO_ERROR)
            status = result;
    }
    return status;
}
