# shellcheck shell=bash
# What goes on while protocols take long to start.

# The start waits four seconds for each of these protocols in turn.
test_interfaces_are_followed_while_protocols_start() {
    prepare_recorders {21..25}
    touch StartProtocol.{21..25} calls.log host.log
    rtmhost --protocol={21=21,22=22,23=23,24=24,25=25}.dll >>calls.log 2>>host.log &
    local host=$!
    await_line calls.log '21 Start'
    ip address add 172.16.0.1/16 dev eth0
    await_line host.log '172.16.0.1/16'
    not grep 'rtmhost: running' host.log
    rm StartProtocol.*
    await_line host.log 'rtmhost: running'
    rtmhost --protocol={21=21,22=22,23=23,24=24,25=25}.dll --stop
    wait "$host"
}
