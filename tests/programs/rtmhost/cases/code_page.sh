# shellcheck shell=bash

test_a_file_in_the_code_page_names_interfaces_as_text_and_keeps_a_passwords_bytes() {
    add_link café 30 peer 10.0.3.1/24
    prepare_recorders 40
    printf '%b\n' 'protocol 40 40.dll' 'interface caf\xE9' 'set s\xE9same' >config
    start_host --config config
    stop_host
    must_contain calls.log '40 Add 30 type 6,2,1 7:73e973616d657c'
}
