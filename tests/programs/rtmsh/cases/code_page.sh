# shellcheck shell=bash
# Lines that are not UTF-8, and so are taken to be in the system's code page.

test_a_line_in_the_code_page_is_quoted_as_text() {
    printf '10.0.0.0/8\ncaf\xE9\n' >table
    commands 'load table'
    expect_status 1
    expect_err "table:2: 'café' is not"
}

# The euro sign is one byte in the code page, and three in UTF-8.
test_a_line_in_the_code_page_is_measured_as_it_was_saved() {
    local euros
    euros=$(printf '\x80%.0s' {1..2038})
    printf 'remark,prefix\n%s,10.0.0.0/8\n"%s\n%s",11.0.0.0/8\n' "$euros$euros" "$euros" "$euros" >table
    printf '12.0.0.0/8 # %s12345678\n' "$euros$euros" >longer
    commands 'load table' 'load longer' show
    expect_out {10,11}.0.0.0/8
    expect_err 'longer:1: the line is longer than 4096 bytes'
}

test_a_comment_in_the_code_page_leaves_the_utf8_before_it_as_it_is() {
    printf '10.0.0.0/8\xC2\xA0metric 5 # f\xFCr\n' >büro
    commands $'load büro # f\xFCr' show
    expect_out '10.0.0.0/8 metric 5'
}
