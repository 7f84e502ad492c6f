# shellcheck shell=bash
# What a program in rtm-sandbox gets, and what it leaves.
# shellcheck disable=SC2016 # the dollars are text, or are for another shell

test_several_first_starts_at_once_share_one_prefix_and_no_network() {
    use_cache
    must_equal "$PLACE/first-starts" 10.9.0.{1,2,3}/32
    find "$PLACE/a cache, with:signs/rtm-sandbox" -mindepth 1 -maxdepth 1 | wc -l | must_equal - 1
}

test_input_output_arguments_the_folder_and_the_status_pass_through() {
    local arch status
    use_cache
    for arch in x86_64 i686; do
        status=0
        echo typed | sandbox $arch.exe echo 7 'two words' '' --shell '$HOME "*"' >out 2>err || status=$?
        must_equal out "Z:${PWD//\//\\}" '[two words]' '[]' '[--shell]' '[$HOME "*"]' typed
        must_equal err 'a complaint'
        ((status == 7))
    done
}

test_a_bare_environment_with_a_locale_that_is_not_installed_passes_through() {
    use_cache
    as_user env -u HOME -u LC_ALL -u LC_CTYPE LANG=xx_XX.UTF-8 status=é rtm-sandbox cmd /c 'mkdir %status%'
    [[ -d é ]]
}

test_the_package_a_program_and_a_script_below_run_are_found() {
    use_cache
    must_exit 7 as_user unshare --map-current-user --keep-caps --mount sh -ec '
        mount -n -t tmpfs tmpfs /run
        mkdir -p /run/media/programs /run/media/scripts
        cp x86_64.exe /run/media/programs
        echo true >/run/media/scripts/links
        cp -R "$0" /run/media/usr
        export PATH=/usr/bin:/bin
        exec /run/media/usr/bin/rtm-sandbox --setup /run/media/scripts/links /run/media/programs/x86_64.exe echo 7' "$USR" </dev/null
}

test_a_program_routes_through_its_own_tunnel_and_nothing_else_is_said() {
    local arch
    use_cache
    as_user test -w /dev/net/tun || skip "it takes /dev/net/tun"
    for arch in x86_64 i686; do
        sandbox "$PWD/$arch.exe" tunnel 2>&1 | must_equal - 'through the tunnel'
    done
}

test_the_gateway_answers_and_nothing_beyond_it_does() {
    use_cache
    sandbox --shell <<-'END' >out
		ip -brief link | cut -d' ' -f1 | cut -d@ -f1
		for address in 10.0.1.2 fd00:1::2 192.0.2.1 2001:db8::1; do
		    ping -n -c 1 -W 20 $address | grep -Eio 'bytes from|from \S+ .*unreachable' | sed 's/ icmp.*//'
		done
		cat /proc/sys/net/{ipv4/ip_forward,ipv6/conf/all/forwarding}
	END
    must_equal out lo eth0 'bytes from' 'bytes from' 'From 10.0.1.2' 'From fd00:1::2' 0 0
}

test_addresses_are_not_randomised_where_the_system_lets_us_choose() {
    setarch --addr-no-randomize true || skip "the container forbids it"
    use_cache
    as_user setarch "$(uname -m)" rtm-sandbox --shell <<<'cat /proc/self/personality' >out
    must_equal out 00040000
}

test_in_the_shell_wine_ip_and_rtmctl_see_one_run() {
    use_cache
    cat >script <<-'END'
		wine route add 192.0.2.0 mask 255.255.255.0 10.0.1.9 >/dev/null
		ip route get 192.0.2.1 | grep -o 'via \S*'
		rtmctl show | grep -c '192\.0\.2\.0/24'
		exit "$1"
	END
    must_exit 5 sandbox --shell script 5
    must_equal failure 'via 10.0.1.9' 1
}

test_the_prefix_is_thrown_away_and_the_users_own_is_never_made() {
    use_cache
    cat >changes.bat <<-'END'
		@echo off
		if exist C:\left.txt echo the file is still there
		reg query HKCU\Software\Left >nul 2>nul
		if not errorlevel 1 echo the key is still there
		for %%f in (C:\windows\win.ini) do if %%~zf == 6 echo the change is still there
		echo left>C:\left.txt
		echo left>C:\windows\win.ini
		for %%f in (C:\windows\win.ini) do if not %%~zf == 6 echo a file cannot be changed
		echo left>%USERPROFILE%\Documents\left.txt
		reg add HKCU\Software\Left /f >nul
		echo kept>result.txt
	END
    as_user mkdir own
    WINEPREFIX=$PWD/own/prefix sandbox cmd /c changes.bat 2>&1 | must_equal -
    sandbox cmd /c changes.bat 2>&1 | must_equal -
    must_equal result.txt kept
    find own "$PLACE/home" -mindepth 1 -not -path '*/.cache*' -not -name .bash_history | must_equal -
}

test_a_setup_script_adds_links_and_peers_first() {
    use_cache
    cat >links <<-'END'
		ip link add eth1 up type veth peer name eth1 netns gateway
		echo "for the log: $(cat)"
	END
    printf '%s\n' '#!/bin/sh' 'ip netns exec gateway sleep 1000 &' >peer
    chmod +x peer
    echo 'netsh interface show interface' | MARK=$PWD sandbox --setup links --setup=peer cmd >out 2>err
    must_contain out eth1
    must_equal err 'for the log: '
    nothing_runs_with "$PWD"
}

test_a_setup_script_that_fails_keeps_the_program_from_running() {
    use_cache
    printf '%s\n' '(exit 3)' true >links
    must_exit 125 sandbox --setup links x86_64.exe echo 0
    must_equal failure "rtm-sandbox: the setup script 'links' failed with the status 3"
}

test_nothing_is_left_running_after_any_signal() {
    local signal
    use_cache
    for signal in INT TERM KILL; do
        : >out
        MARK=$PWD env --default-signal "${AS_USER[@]}" rtm-sandbox x86_64.exe wait >out &
        await_line out waiting
        marked_processes "$PWD" | grep -c . >/dev/null
        kill -$signal $!
        must_exit $((128 + $(kill -l $signal))) wait $!
        wait_until nothing_runs_with "$PWD"
    done
}

test_a_terminals_ctrl_c_is_the_programs_and_spares_the_shell() {
    use_cache
    open_terminal "${AS_USER[*]@Q} rtm-sandbox x86_64.exe wait; echo program \$?; ${AS_USER[*]@Q} rtm-sandbox --shell"
    await_row waiting
    press C-c
    await_last_row '(rtm-sandbox)*$'
    screen_rows | must_contain - 'program 9'
    press 'echo asleep; sleep 1000' Enter
    await_row asleep
    press C-c
    await_last_row '(rtm-sandbox)*$'
    press 'rtmctl status >/dev/null && exit 4' Enter
    await_last_row 'exit status 4'
}

test_ctest_runs_its_tests_in_it() {
    use_cache
    cat >CMakeLists.txt <<-'END'
		cmake_minimum_required(VERSION 3.13)
		project(routes C)
		enable_testing()
		add_executable(adds adds.c)
		add_test(NAME by_the_gateway COMMAND adds 10.0.1.2)
		add_test(NAME by_the_gateway_again COMMAND adds 10.0.1.2)
		add_test(NAME by_a_stranger COMMAND adds 10.0.9.2)
	END
    cat >adds.c <<-'END'
		#include <process.h>
		int main(int count, char **words) { return _spawnlp(_P_WAIT, "route", "route", "add", "192.0.2.1", words[1], (char *)0); }
	END
    as_user cmake -B build -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc \
        -DCMAKE_CROSSCOMPILING_EMULATOR=rtm-sandbox
    as_user cmake --build build
    must_exit 8 as_user ctest --test-dir build -j2
    grep -E 'Test +#' failure | sed -E 's/.*: (\S+) \W*(\w+).*/\1 \2/' |
        must_equal_in_any_order - by_the_gateway{,_again}' Passed' 'by_a_stranger Failed'
}
