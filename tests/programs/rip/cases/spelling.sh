# shellcheck shell=bash
# How numbers and addresses may be spelt in settings.

test_a_number_may_have_leading_zeros_but_an_address_must_be_four_plain_bytes() {
    local prefix number=0
    start_wine
    check >shown <<'END'
update 010s
cost 010
key 007 md5 sesame
filter in permit 0.0.0.0/00 le 08
filter in permit 255.255.255.255/032
END
    sed 's/md5 .*/md5/' shown | must_equal - 'update 10s' 'cost 10' 'key 7 md5' \
        'filter in permit 0.0.0.0/0 le 8' 'filter in permit 255.255.255.255/32'

    for prefix in 10.0.0/8 10.0.0.0.0/8 0xa.0.0.0/8 10.00.0.0/8 10.08.0.0/16 256.0.0.0/8 10.0.0.0x/8 10.0.0.0 10.0.0.0/33; do
        printf 'interface eth%d\nfilter in permit %s\n' $((number += 1)) "$prefix"
    done >lines
    must_fail check <lines
    grep -c 'or such as 10.0.0.0/8' failure | must_equal - 9
}
