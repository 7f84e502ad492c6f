# shellcheck shell=bash

# An iphlpapi.dll from before 0.4.0 is ours, but lacks the export that tells of a run.
test_an_iphlpapi_of_an_older_release_is_named_with_the_cure() {
    local complaint="the iphlpapi.dll in use is an older release's: run rtm-install --ip-helper"
    prepare_commands
    LC_ALL=C sed 's/RtmWineHasRun/RtmWineHasNot/g' "$BUILD/$ARCH/iphlpapi.dll" >iphlpapi.dll
    exits 1 route add 10.9.0.0/16 10.0.1.2
    must_contain err "$complaint"
    exits 1 netsh interface ipv4 add route 10.9.0.0/16 eth0
    must_contain err "$complaint"
}
