# shellcheck shell=bash
# Options that cannot go together.

test_a_check_cannot_be_combined_with_a_reload() {
    start_wine
    echo 'route 10.0.0.0/8 blackhole' >config
    must_fail rtmhost --config config --reload --check
    must_contain failure 'give only one of --check, --reload'
}
