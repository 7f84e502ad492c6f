/* The calls that read and set a link's own DNS and WINS servers. */
#include <rtmdns.h>
#include <stdio.h>

#include "iphlpapi/ask/old_table.h"
#include "iphlpapi/machine/resolver.h"
#include "lib/wire/private_calls.h"
#include "names.h"

#define SEPARATORS ", "

enum {
    LIST_BYTES = 1024,
    FLAGS_OF_VERSION_1 = DNS_SETTING_IPV6 | DNS_SETTING_NAMESERVER | DNS_SETTING_SEARCHLIST |
                         DNS_SETTING_REGISTRATION_ENABLED | DNS_SETTING_REGISTER_ADAPTER_NAME |
                         DNS_SETTING_DOMAIN | DNS_SETTINGS_ENABLE_LLMNR |
                         DNS_SETTINGS_QUERY_ADAPTER_NAME | DNS_SETTING_PROFILE_NAMESERVER,
    FLAGS_OF_HTTPS = DNS_SETTING_DOH | DNS_SETTING_DOH_PROFILE,
};

static_assert(sizeof(DNS_INTERFACE_SETTINGS) == (sizeof(void *) == 8 ? 64 : 48) &&
                  sizeof(DNS_INTERFACE_SETTINGS_EX) == (sizeof(void *) == 8 ? 80 : 56) &&
                  sizeof(DNS_INTERFACE_SETTINGS3) == (sizeof(void *) == 8 ? 112 : 72),
              "programs in other languages have these sizes built in");

/* These have no effect. The run stores a byte for each, which is 1 if it is not the default. */
static const struct {
    uint32_t flag;
    uint8_t offset;
    bool by_default;
} switches[] = {
    {DNS_SETTING_REGISTRATION_ENABLED, offsetof(DNS_INTERFACE_SETTINGS, RegistrationEnabled), true},
    {DNS_SETTING_REGISTER_ADAPTER_NAME, offsetof(DNS_INTERFACE_SETTINGS, RegisterAdapterName),
     false},
    {DNS_SETTINGS_ENABLE_LLMNR, offsetof(DNS_INTERFACE_SETTINGS, EnableLLMNR), true},
    {DNS_SETTINGS_QUERY_ADAPTER_NAME, offsetof(DNS_INTERFACE_SETTINGS, QueryAdapterName), false},
};

/* Fills in the servers of their key, which are none until they have been set. */
static DWORD get_servers(const char *call, struct helper_servers *servers)
{
    struct rows all = rows_of(HELPER_SERVERS);
    const DWORD error = servers->index == 0 ? ERROR_FILE_NOT_FOUND
                                            : ask_about(call, HELPER_LIST_SERVERS, FAMILY_ANY,
                                                        servers->index, &all);

    for (uint32_t i = 0; i < all.count; i++) {
        const struct helper_servers *each = rows_at(&all, i);

        if (each->family == servers->family && each->service == servers->service)
            *servers = *each;
    }
    rows_free(&all);
    return error;
}

/* What holds already needs no permission. */
static DWORD set_servers(const char *call, const struct helper_servers *now,
                         const struct helper_servers *wanted)
{
    struct helper_message question = helper_question(HELPER_SET_SERVERS, HELPER_SERVERS);

    question.item.servers = *wanted;
    if (helper_check(&question.frame))
        return refuse(call, "a server is not a unicast address of the family, or a name is bad");
    return memcmp(now, wanted, sizeof *now) == 0 ? NO_ERROR : ask_for_change(call, &question);
}

static void clear_servers(struct helper_servers *servers)
{
    servers->count = 0;
    memset(servers->at, 0, sizeof servers->at);
}

/* ---- From the caller's lists. Each is false if the list is bad or too long. NULL is empty. */

static bool narrow(const WCHAR *list, char text[LIST_BYTES])
{
    return WideCharToMultiByte(CP_UTF8, 0, list ? list : L"", -1, text, LIST_BYTES, NULL, NULL) > 0;
}

/* Ends the next item with a NUL, and moves past it. NULL after the last. */
static const char *next_item(char **rest)
{
    char *item = *rest + strspn(*rest, SEPARATORS);

    *rest = item + strcspn(item, SEPARATORS);
    if (**rest)
        *(*rest)++ = '\0';
    return *item ? item : NULL;
}

static bool take_addresses(const WCHAR *list, struct helper_servers *servers)
{
    char text[LIST_BYTES];
    char *rest = text;
    struct prefix address;

    if (!narrow(list, text))
        return false;
    clear_servers(servers);
    for (const char *item; (item = next_item(&rest)) != NULL;) {
        if (!server_parse(item, &address) || !servers_add(servers, &address))
            return false;
    }
    return true;
}

static bool take_names(const WCHAR *list, char *names, size_t size)
{
    char text[LIST_BYTES];
    char *rest = text;
    size_t length = 0;

    if (!narrow(list, text))
        return false;
    memset(names, 0, size);
    for (const char *item; length < size && (item = next_item(&rest)) != NULL;)
        length += (size_t)snprintf(names + length, size - length, "%s%s", length ? " " : "", item);
    return length < size;
}

static bool take_settings(const DNS_INTERFACE_SETTINGS *settings, struct helper_servers *servers)
{
    const ULONG64 flags = settings->Flags;

    for (size_t i = 0; i < ARRAYSIZE(switches); i++) {
        const ULONG *value = (const ULONG *)((const uint8_t *)settings + switches[i].offset);

        if (flags & switches[i].flag)
            servers->stored[i] = (*value != 0) != switches[i].by_default;
    }
    return (!(flags & DNS_SETTING_NAMESERVER) || take_addresses(settings->NameServer, servers)) &&
           (!(flags & DNS_SETTING_DOMAIN) ||
            take_names(settings->Domain, servers->domain, sizeof servers->domain)) &&
           (!(flags & DNS_SETTING_SEARCHLIST) ||
            take_names(settings->SearchList, servers->search, sizeof servers->search));
}

static bool has_text(const WCHAR *text)
{
    return text && *text;
}

/* The flags have been checked against the version. */
static bool asks_too_much(const DNS_INTERFACE_SETTINGS3 *settings)
{
    const ULONG64 flags = settings->Flags;

    return ((flags & DNS_SETTING_PROFILE_NAMESERVER) && has_text(settings->ProfileNameServer)) ||
           ((flags & DNS_SETTING_DOH) && settings->cServerProperties > 0) ||
           ((flags & DNS_SETTING_DOH_PROFILE) && settings->cProfileServerProperties > 0);
}

/* ---- The calls */

static size_t size_of_version(ULONG version)
{
    static const size_t sizes[] = {0, sizeof(DNS_INTERFACE_SETTINGS),
                                   sizeof(DNS_INTERFACE_SETTINGS_EX),
                                   sizeof(DNS_INTERFACE_SETTINGS3)};

    return version < ARRAYSIZE(sizes) ? sizes[version] : 0;
}

static DWORD get_dns(const char *call, const GUID *guid, const DNS_INTERFACE_SETTINGS *settings,
                     struct helper_servers *servers)
{
    struct helper_link link = {0};
    const DWORD error = link_by_guid(call, guid, &link);

    *servers = (struct helper_servers){
        .family = settings->Flags & DNS_SETTING_IPV6 ? FAMILY_IPV6 : FAMILY_IPV4,
        .service = HELPER_DNS,
        .index = link.index,
    };
    return error != NO_ERROR ? error : get_servers(call, servers);
}

static const WCHAR *supplemental_list(const DNS_INTERFACE_SETTINGS *settings)
{
    return ((const DNS_INTERFACE_SETTINGS_EX *)settings)->SupplementalSearchList;
}

DWORD WINAPI SetInterfaceDnsSettings(GUID guid, const DNS_INTERFACE_SETTINGS *settings)
{
    static const ULONG64 known_flags[] = {
        0, FLAGS_OF_VERSION_1, FLAGS_OF_VERSION_1 | DNS_SETTING_SUPPLEMENTAL_SEARCH_LIST,
        FLAGS_OF_VERSION_1 | DNS_SETTING_SUPPLEMENTAL_SEARCH_LIST | FLAGS_OF_HTTPS};
    struct helper_servers now;

    if (!settings || size_of_version(settings->Version) == 0)
        return refuse(__func__, "the settings are NULL, or of an unknown version");
    if (settings->Flags & ~known_flags[settings->Version])
        return refuse(__func__, "a flag is not one of that version");
    if (asks_too_much((const DNS_INTERFACE_SETTINGS3 *)settings) ||
        ((settings->Flags & DNS_SETTING_SUPPLEMENTAL_SEARCH_LIST) &&
         has_text(supplemental_list(settings))))
        return decline(__func__, "there is no DNS over HTTPS, profile or supplemental search list");

    const DWORD error = get_dns(__func__, &guid, settings, &now);
    struct helper_servers wanted = now;

    if (error != NO_ERROR)
        return error;
    if (!take_settings(settings, &wanted))
        return refuse(__func__, "a server is not an address, or a list is too long");
    return set_servers(__func__, &now, &wanted);
}

/* Gives the list with commas, and sets its flag, unless it is empty. False for want of memory. */
static bool give_list(const char *list, uint32_t flag, ULONG64 *flags, WCHAR **wide)
{
    if (!*list)
        return true;
    *wide = os_alloc((strlen(list) + 1) * sizeof **wide);
    for (size_t i = 0; *wide && list[i]; i++)
        (*wide)[i] = list[i] == ' ' ? L',' : (WCHAR)list[i];
    *flags |= flag;
    return *wide != NULL;
}

DWORD WINAPI GetInterfaceDnsSettings(GUID guid, DNS_INTERFACE_SETTINGS *settings)
{
    char addresses[HELPER_MAX_SERVERS * OS_ADDRESS_TEXT] = "";
    struct helper_servers servers;

    if (!settings || size_of_version(settings->Version) == 0)
        return refuse(__func__, "the settings are NULL, or of an unknown version");
    if (settings->Flags & ~(ULONG64)DNS_SETTING_IPV6)
        return refuse(__func__, "Flags is neither 0 nor DNS_SETTING_IPV6");

    const DWORD error = get_dns(__func__, &guid, settings, &servers);

    if (error != NO_ERROR)
        return error;
    memset(&settings->Domain, 0,
           size_of_version(settings->Version) - offsetof(DNS_INTERFACE_SETTINGS, Domain));
    for (size_t i = 0; i < ARRAYSIZE(switches); i++)
        *(ULONG *)((uint8_t *)settings + switches[i].offset) =
            (servers.stored[i] != 0) != switches[i].by_default;
    for (size_t i = 0, length = 0; i < servers.count; i++, length = strlen(addresses)) {
        if (i > 0)
            addresses[length++] = ',';
        os_address_text(servers.at[i].bytes, address_size(servers.family), addresses + length);
    }
    if (give_list(addresses, DNS_SETTING_NAMESERVER, &settings->Flags, &settings->NameServer) &&
        give_list(servers.domain, DNS_SETTING_DOMAIN, &settings->Flags, &settings->Domain) &&
        give_list(servers.search, DNS_SETTING_SEARCHLIST, &settings->Flags, &settings->SearchList))
        return NO_ERROR;
    FreeInterfaceDnsSettings(settings);
    return ERROR_NOT_ENOUGH_MEMORY;
}

VOID WINAPI FreeInterfaceDnsSettings(DNS_INTERFACE_SETTINGS *settings)
{
    if (!settings)
        return;
    os_free(settings->Domain);
    os_free(settings->NameServer);
    os_free(settings->SearchList);
    settings->Domain = settings->NameServer = settings->SearchList = NULL;
}

DWORD WINAPI RtmWineGetWinsServers(ULONG index, struct wins_servers *wins)
{
    struct helper_servers servers = {.service = HELPER_WINS, .index = index};

    if (!wins)
        return refuse(__func__, "the place for the servers is NULL");

    const DWORD error = get_servers(__func__, &servers);

    *wins = (struct wins_servers){.count = servers.count};
    for (uint32_t i = 0; i < servers.count; i++)
        wins->at[i].s_addr = ipv4_number(&servers.at[i]);
    return error;
}

DWORD WINAPI RtmWineSetWinsServers(ULONG index, const struct wins_servers *wins)
{
    struct helper_servers now = {.service = HELPER_WINS, .index = index};

    if (!wins || wins->count > HELPER_MAX_SERVERS)
        return refuse(__func__, "the servers are NULL, or too many");

    const DWORD error = get_servers(__func__, &now);
    struct helper_servers wanted = now;

    clear_servers(&wanted);
    for (uint32_t i = 0; i < wins->count; i++) {
        const struct prefix address = ipv4_address(wins->at[i].s_addr);

        servers_add(&wanted, &address);
    }
    return error != NO_ERROR ? error : set_servers(__func__, &now, &wanted);
}
