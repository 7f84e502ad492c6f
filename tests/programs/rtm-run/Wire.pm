# The messages of dll/lib/wire, for the tests that play one of its ends. Each function gives bytes.
package Wire;
use strict;
use warnings;
use Exporter 'import';
use File::Basename 'dirname';
use Socket qw(AF_INET AF_INET6 inet_ntop inet_pton);

our @EXPORT = qw(frame read_frame greeting prefix prefix_text nexthop nexthop_text patched end lost
    route withdraw resync_begin resync_end goodbye print_mirror
    request run table shown_route verdict change);

my %SERVICES = (mirror => 0, helper => 1, control => 2);
my @TYPES = qw(withdraw unicast blackhole unreachable);
my %TYPES = map { $TYPES[$_] => $_ } 0 .. $#TYPES;
my %ORIGINS = (process => 1, ended => 2, earlier => 3, kernel => 4);
my %STATES = (none => 0, installed => 1, pending => 2, beaten => 3, refused => 4, foreign => 5);
my %COMMANDS = (status => 1, show => 2, why => 3, monitor => 4);

sub release {
    open my $header, '<', dirname(__FILE__) . '/../../../include/rtmversion.h' or die $!;
    return join '.', map { /^#define \w+_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)/ } <$header>;
}

# ---- wire.h

sub frame { pack 'C C S/a', $_[0], $_[1] // 0, $_[2] // '' }
sub end   { frame(2, @_) }
sub lost  { frame(3, 0, pack 'L', @_) }

# Gives the kind, the code and the body; or nothing, if the other end has closed.
sub read_frame {
    my ($handle, $bytes) = (@_, '');
    my $fill = sub { sysread $handle, $bytes, $_[0] - length $bytes, length $bytes or return while length $bytes < $_[0]; 1 };
    return $fill->(4) && $fill->(4 + unpack 'x2 S', $bytes) ? unpack('C C S/a', $bytes) : ();
}

sub greeting {
    my ($service, %f) = @_;
    frame(1, 0, pack 'a24 C x3', 'rtm wire ' . ($f{release} // release()), $SERVICES{$service});
}

# An address, a network, or - for none.
sub prefix {
    my ($address, $length) = split '/', $_[0];
    my $is_ipv6 = $address =~ /:/ ? 1 : 0;
    return pack 'x18' if $address eq '-';
    return pack 'C C a16', $is_ipv6, $length // ($is_ipv6 ? 128 : 32), inet_pton($is_ipv6 ? AF_INET6 : AF_INET, $address);
}

sub address_text { $_[0] ? inet_ntop(AF_INET6, $_[1]) : inet_ntop(AF_INET, substr $_[1], 0, 4) }
sub prefix_text { my ($family, $length, $bytes) = unpack 'C C a16', $_[0]; address_text($family, $bytes) . "/$length" }
sub nexthop { pack 'L a18 x2', $_[0], prefix($_[1]) }

# Gives the interface and the gateway.
sub nexthop_text {
    my ($index, $family, $length, $bytes) = unpack 'L C C a16', $_[0];
    return ($index, $length ? address_text($family, $bytes) : '-');
}

# patched BYTES, OFFSET, VALUE has one byte replaced.
sub patched { my $copy = $_[0]; substr $copy, $_[1], 1, chr $_[2]; $copy }

# ---- mirror.h

# It is a blackhole unless it has gateways, which are on interface 9.
sub route {
    my ($prefix, %f) = @_;
    my @via = @{ $f{via} // [] };
    frame(4, $TYPES{ $f{type} // (@via ? 'unicast' : 'blackhole') },
        prefix($prefix) . pack('C C L4', 0 + @via, map { $f{$_} // 0 } qw(following source protocol preference metric))
            . join '', map { nexthop(9, $_) } @via);
}

sub withdraw       { join '', map { route($_, type => 'withdraw') } @_ }
sub resync_begin() { frame(5) }
sub resync_end()   { frame(6) }
sub goodbye()      { frame(7) }

# Prints a line for each message of standard input. A route is "TYPE PREFIX PROTOCOL PREFERENCE METRIC GATEWAY...".
sub print_mirror {
    $| = 1;
    while (my ($kind, $code, $body) = read_frame(*STDIN)) {
        if ($kind == 1) {
            print join(' ', 'greeting', unpack('x24 C3', $body)), "\n";
        } elsif ($kind == 4) {
            my ($prefix, @rest) = unpack 'a18 x6 L3 (a24)*', $body;
            print join(' ', $TYPES[$code], prefix_text($prefix), splice(@rest, 0, 3), map { (nexthop_text($_))[1] } grep { length } @rest), "\n";
        } else {
            print((qw(begin end goodbye))[$kind - 5], "\n");
        }
    }
    return '';
}

# ---- control.h

sub request { greeting('control') . frame(4, $COMMANDS{ $_[0] }, pack 'a20', $_[1] ? prefix($_[1]) : "\2") }
sub source { my %f = @_; pack 'L L a64', $ORIGINS{ $f{origin} // 'process' }, $f{pid} // 7, $f{name} // 'a.exe' }

# A blackhole route.
sub route_record {
    my ($prefix, %f) = @_;
    prefix($prefix) . pack('C C', $TYPES{blackhole}, $STATES{ $f{state} // 'installed' }) . source(%f) . source()
        . pack('L7 a96 L', $f{protocol} // 8, 120, $f{metric} // 1, 254, 160, 4278190080, 0, $f{reason} // '', $f{paths} // 0);
}

sub run         { my %f = @_; frame(5, 0, pack 'a16 L12', '9.9.9', 5, $f{flags} // 0, 90061, 30, 254, 4278190080, 160, 4, 3, 2, 250, 1) }
sub table       { my %f = @_; frame(6, 0, source(%f) . pack 'L5', map { $f{$_} // 0 } qw(routes ignored left behind elsewhere)) }
sub shown_route { frame(7, 0, route_record(@_)) }
sub verdict     { frame(8, 0, pack 'L L', shift, 0) }
sub change      { frame(9, 0, pack('Q L', shift, shift) . route_record(@_)) }

1;
