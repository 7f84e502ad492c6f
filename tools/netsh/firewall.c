/* What netsh says of a firewall that is always off, and has no rules. */
#include "commands.h"
#include "common/output.h"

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

bool answer_for_firewall(const struct netsh_command *command, struct problem *hint)
{
    switch (command->verb) {
    case NETSH_ALLOW:
        output_line("Ok.");
        return true;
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
        output_format("%s", reason_for(ERROR_NOT_SUPPORTED).text);
        return fail(
            hint,
            "Wine has no firewall, so this would block nothing: use Linux's, such as nftables");
    }
}
