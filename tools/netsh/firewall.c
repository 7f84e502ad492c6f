/*
 * What netsh says of a firewall that is always off, and has no rules. A rule that would block may
 * be added while it is disabled. Its name is then stored, so that enabling it later fails.
 */
#include "commands.h"
#include "common/output.h"

#define DISABLED_BLOCKS_KEY "SYSTEM\\CurrentControlSet\\Services\\SharedAccess\\DisabledBlocks"

static void show_profiles(uint32_t profiles)
{
    static const char *const names[NETSH_PROFILE_COUNT] = {"Domain", "Private", "Public"};

    for (enum netsh_profile profile = 0; profile < NETSH_PROFILE_COUNT; profile++) {
        if (!(profiles & 1U << profile))
            continue;
        output_line("");
        output_format("%s Profile Settings:", names[profile]);
        output_line("----------------------------------------------------------------------");
        output_format("%-38s%s", "State", "OFF");
    }
    output_line("Ok.");
}

/* A name that is too long to be stored counts as "all". */
static void widen_rule_name(const char *name, wchar_t wide[MAX_LINE])
{
    if (!to_wide(name, wide, MAX_LINE))
        wcscpy(wide, L"all");
}

static bool may_block(HKEY key, const wchar_t *name)
{
    DWORD count = 0;

    if (_wcsicmp(name, L"all") != 0)
        return RegQueryValueExW(key, name, NULL, NULL, NULL, NULL) == NO_ERROR ||
               RegQueryValueExW(key, L"all", NULL, NULL, NULL, NULL) == NO_ERROR;
    RegQueryInfoKeyW(key, NULL, NULL, NULL, NULL, NULL, NULL, &count, NULL, NULL, NULL, NULL);
    return count > 0;
}

static LSTATUS store_name(HKEY key, const char *name)
{
    wchar_t wide[MAX_LINE];

    widen_rule_name(name, wide);
    return RegSetValueExW(key, wide, 0, REG_NONE, NULL, 0);
}

/* ERROR_NOT_SUPPORTED if the command would enable a rule that blocks. */
static LSTATUS edit_names(HKEY key, const struct netsh_command *command)
{
    const char *new_name = command->given[NETSH_NEW_NAME];
    wchar_t name[MAX_LINE];

    widen_rule_name(command->given[NETSH_NAME], name);
    if (command->verb == NETSH_DISABLED_BLOCK)
        return store_name(key, new_name ? new_name : command->given[NETSH_NAME]);
    if (!may_block(key, name))
        return NO_ERROR;
    if (command->verb == NETSH_DELETE_RULES)
        return _wcsicmp(name, L"all") == 0 ? RegDeleteTreeW(key, NULL) : RegDeleteValueW(key, name);
    if (command->value[NETSH_ADMIN])
        return ERROR_NOT_SUPPORTED;
    return new_name ? store_name(key, new_name) : NO_ERROR;
}

static DWORD edit_rules(const struct netsh_command *command)
{
    const char *path = command->context == NETSH_CONSEC ? DISABLED_BLOCKS_KEY "\\consec"
                                                        : DISABLED_BLOCKS_KEY "\\firewall";
    HKEY key;
    LSTATUS status = command->verb == NETSH_DISABLED_BLOCK
                         ? RegCreateKeyA(HKEY_LOCAL_MACHINE, path, &key)
                         : RegOpenKeyA(HKEY_LOCAL_MACHINE, path, &key);

    if (status == NO_ERROR) {
        status = edit_names(key, command);
        RegCloseKey(key);
    }
    return status == ERROR_FILE_NOT_FOUND ? NO_ERROR : (DWORD)status;
}

static bool conclude(DWORD status, struct problem *hint)
{
    if (status == NO_ERROR)
        output_line("Ok.");
    else
        output_format("%s", reason_for(status).text);
    if (status == ERROR_NOT_SUPPORTED)
        fail(hint,
             "Wine has no firewall, so this would block nothing: use Linux's, such as nftables");
    return status == NO_ERROR;
}

bool answer_for_firewall(const struct netsh_command *command, struct problem *hint)
{
    switch (command->verb) {
    case NETSH_ALLOW:
        return conclude(NO_ERROR, hint);
    case NETSH_DISABLED_BLOCK:
    case NETSH_EDIT_RULE:
    case NETSH_DELETE_RULES:
        return conclude(edit_rules(command), hint);
    case NETSH_SHOW_RULES:
        output_line("No rules match the specified criteria.");
        return false;
    case NETSH_SHOW_PROFILES:
        show_profiles(command->value[NETSH_PROFILES]);
        return true;
    case NETSH_SHOW_FIREWALL_MODE:
        output_format("%-34s= %s", "Operational mode", "Disable");
        return true;
    case NETSH_SHOW_RESERVATIONS:
        output_line("URL Reservations:");
        output_line("-----------------");
        return true;
    default:
        return conclude(ERROR_NOT_SUPPORTED, hint);
    }
}
