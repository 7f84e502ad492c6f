# shellcheck shell=bash
# netsh.exe's `advfirewall`, `firewall` and `http`, with no run.

test_a_firewall_command_succeeds_unless_it_would_block() {
    local unsupported='error 50: Request not supported' invalid='The parameter is incorrect.'
    prepare_commands
    netsh_ok advfirewall firewall add rule 'name=My Radio' dir=in action=allow protocol=UDP localport=1,2
    netsh_does 0 'adv fi a r name="action=block" dir=in act = Allow' 'advfirewall firewall delete rule name=all' \
        'advfirewall firewall set rule group="remote desktop" new enable=yes' \
        'advfirewall set allprofiles state off' 'adv set currentprofile firewallpolicy allowinbound,allowoutbound' \
        'firewall add allowedprogram "C:\a b.exe" Disable ENABLE' 'firewall delete portopening TCP 80' \
        'firewall set opmode mode=disable exceptions=enable' 'http add urlacl url=http://+:80/ user=Everyone' \
        'pushd advfirewall firewall' 'a r name=x dir=out action=allow' popd 'http delete urlacl http://+:80/' \
        'advfirewall consec delete rule name=all' 'adv consec add rule x any any noauthentication' \
        'advfirewall mainmode delete rule name=x' 'advfirewall monitor delete qmsa all' 'http add iplisten 0.0.0.0' \
        'advfirewall set global StatefulFTP disable' 'adv set currentprofile settings remotemanagement enable'
    uniq -c out | must_equal - '     18 Ok.'

    netsh_does 1 'advfirewall firewall add rule name=allow dir=out action=block' \
        'advfirewall firewall set rule name=x new action=block' 'advfirewall set publicprofile state on' \
        'advfirewall set allprofiles firewallpolicy blockinbound,allowoutbound' 'firewall set opmode enable' \
        'firewall add portopening TCP 80 Web DISABLE' 'http add urlacl url=http://+:80/ user=Guest listen=no' \
        'advfirewall consec add rule name=x endpoint1=any endpoint2=any action=requireinrequireout' \
        'advfirewall set allprofiles settings remotemanagement disable'
    uniq -c out | must_equal - "      9 $unsupported"
    must_contain err 'script.txt:7: Wine has no firewall'

    netsh_fails 'No rules match the specified criteria.' advfirewall firewall show rule name=all
    netsh_does 1 'advfirewall firewall add rule name=x dir=in' 'advfirewall set allprofiles state maybe' \
        'advfirewall reset' 'advfirewall show domainprofile' 'routing ip show persistentroutes'
    grep -v ^--- out | must_equal - "$invalid" "$invalid" 'The following command was not found: advfirewall reset.' \
        '' 'Domain Profile Settings:' 'State                                 OFF' Ok. "$unsupported"
    must_contain err 'rtm-install --router'
}

# A kill switch is often installed disabled, and enabled when the tunnel is up.
test_a_blocking_rule_can_be_added_disabled_but_never_enabled() {
    local no='error 50: Request not supported' rule='advfirewall firewall'
    prepare_commands
    netsh_does 0 "$rule add rule name=Kill dir=out action=block enable=no" "$rule set rule name=x new enable=no action=block"
    netsh_does 1 "$rule set rule name=kill new enable=yes" "$rule set rule name=all new enable=yes" \
        "$rule set rule name=Other new enable=yes" "$rule set rule name=Kill new enable=no name=Switch" \
        "$rule delete rule name=Switch dir=in" "$rule set rule Switch new enable=yes" \
        "$rule delete rule name=Switch" "$rule set rule Switch new enable=yes" "$rule set rule x new enable=yes" \
        "$rule delete rule name=all" "$rule set rule name=all new enable=yes"
    must_equal out "$no" "$no" Ok. Ok. Ok. "$no" Ok. Ok. "$no" Ok. Ok.
}
