# shellcheck shell=bash
# Sourced by run.sh: lets the tree reach Debian's archive in the way that this machine does.

# Prints the addresses of Debian's main archive among the machine's sources. Only the package lists
# say whose archive a source is.
debian_sources() {
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian'
}

# Prints the machine's Debian mirror. Where it has none, as on Ubuntu, this prints nothing, and
# debootstrap uses its default.
debian_mirror() {
    local address
    command -v apt-get >/dev/null || return 0
    # One unreachable source fails the update, though it may not be Debian's.
    [[ -n $(apt-get indextargets) ]] || apt-get -q update >&2 || true
    debian_sources | while read -r address; do
        case $address in
        mirror+file:*) address=${address#*:} && cat -- "${address%/}" ;; # a file that lists mirrors
        *) echo "$address" ;;
        esac
    done | awk '/^https?:/ && !found++ { print $1 }'
}

# debootstrap takes a proxy only from the environment. As in apt, the configuration wins over that.
export_apt_proxies() {
    local scheme proxy
    command -v apt-config >/dev/null || return 0
    for scheme in http https; do
        proxy=$(apt-config dump --no-empty --format '%f %v%n' | awk -v key="acquire::$scheme::proxy" 'tolower($1) == key { print $2 }')
        case $proxy in
        '') ;;
        DIRECT | false) unset "${scheme}_proxy" ;;
        *) export "${scheme}_proxy=$proxy" ;;
        esac
    done
}

# Gives TREE the machine's name servers, certificates and download settings. They may change between runs.
share_apt_settings() {
    local file
    for file in /etc/{resolv.conf,hosts,ssl/certs/ca-certificates.crt}; do
        [[ ! -e $file ]] || install -D -m 644 "$file" "$1$file"
    done
    {
        echo 'Acquire::Languages "none";'
        echo 'APT::Keep-Downloaded-Packages "false";'
        # A proxy's detector is a program of the machine, which the tree lacks.
        ! command -v apt-config >/dev/null ||
            apt-config dump --no-empty Acquire::{http,https,Retries,ForceIPv4,ForceIPv6,Check-Date,Check-Valid-Until} |
            sed '/Auto-\?Detect/Id'
    } >"$1/etc/apt/apt.conf.d/90machine"
}
