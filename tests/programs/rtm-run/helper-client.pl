#!/usr/bin/perl
# Usage: helper-client.pl random SEED STEPS | ahead | cut_short RUN PUPPET | rude | deaf
#
# Speaks dll/lib/wire/helper.h to the run that RTM_RUN_CHANNEL names, to do what iphlpapi.dll cannot, or
# not as fast. It needs the network of run.sh, and dies if rtm-run answers wrongly.
use strict;
use warnings;
use FindBin;
use IO::Select;
use lib $FindBin::Bin;
use Wire;

use constant {END_KIND => 2, LOST => 3, ROUTE => 5, INTERFACE => 7, LOOKUP => 9, PREFIX => 10, TOPICS => 11};
use constant {CREATE => 1, SET => 2, DELETE => 3, LIST => 5, LIST_PREFIX => 6, BEST => 7, SET_INTERFACE => 9, LISTEN => 13};
use constant {DELETED => 3, OF_RUN => 8, IMPLIED => 0x20, FOREVER => 0xffffffff};
use constant {DONE => 0, NO_ROW => 4, EXISTS => 6, NOT_OF_RUN => 9, TOO_MANY => 11, REFUSED => 13};
use constant MOST_AHEAD => 1024;

my $ROUTE = 'a18 C C a24 L L L L L L a4';
my $BOTH_FAMILIES = pack 'C x19', 2;
my %TAKES = (LIST, PREFIX, BEST, LOOKUP, SET_INTERFACE, INTERFACE, LISTEN, TOPICS);
my %INDEX = map { $_ => 0 + `cat /sys/class/net/$_/ifindex` } qw(lo eth0 eth1);
my %LINK = reverse %INDEX;

sub pause { select undef, undef, undef, 0.01 }

sub eventually {
    my ($check) = @_;
    for (1 .. 2000) { return if eval { $check->(); 1 }; pause }
    die $@;
}

sub connect_to_run {
    my ($folder, $id) = ($ENV{RTM_RUN_CHANNEL}, sprintf '%08x%08x', $$, ++our $connections);
    open my $listener, '>', "$folder/door" or die $!;
    print $listener "$id\n";
    close $listener;
    eventually(sub { -p "$folder/$id.up" or die "no FIFO\n" });
    open my $down, '<', "$folder/$id.down" or die $!;
    open my $up, '>', "$folder/$id.up" or die $!;
    syswrite $up, greeting('helper');
    return {up => $up, down => $down};
}

# A key is "PREFIX LINK GATEWAY", with - for no gateway.
sub pack_route {
    my ($key, $metric) = @_;
    my ($prefix, $link, $gateway) = split ' ', $key;
    return pack $ROUTE, prefix($prefix), 0, 0, nexthop($INDEX{$link}, $gateway), $metric // 0, 3, FOREVER, FOREVER, 0, 0, '';
}

sub unpack_route {
    my ($prefix, undef, $flags, $nexthop, $metric) = unpack $ROUTE, $_[0];
    my ($index, $gateway) = nexthop_text($nexthop);
    return (join(' ', prefix_text($prefix), $LINK{$index}, $gateway), $flags & IMPLIED ? 'implied' : $flags & OF_RUN ? "row $metric" : "kernel $metric");
}

sub receive { my @frame = read_frame($_[0]{down}) or die "closed\n"; @frame }
sub question { frame($TAKES{ $_[0] } // ROUTE, $_[0], $_[1] // $BOTH_FAMILIES) }
sub send_question { syswrite $_[0]{up}, question(@_[1, 2]) }

# Gives the status, and then the items.
sub ask {
    my @all;
    send_question(@_);
    for (;;) {
        my ($kind, $code, $item) = receive($_[0]);
        return ($code, @all) if $kind == END_KIND;
        push @all, $item;
    }
}

sub must {
    my ($wanted, @question) = @_;
    my ($status) = ask(@question);
    $status == $wanted or die "verb $question[1]: status $status, not $wanted\n";
}

sub list_rows {
    my (undef, @items) = ask($_[0], LIST);
    my %rows = map { unpack_route($_) } @items;
    keys %rows == @items or die "a row is doubled\n";
    return \%rows;
}

# Gives [KEY, METRIC, IS OURS] for each path of the main table.
sub kernel_paths {
    my @paths;
    for (`ip -4 -oneline route && ip -6 -oneline route`) {
        my ($prefix, $metric) = (/^(\S+)/, /metric (\d+)/, 0);
        my $ours = /proto 160/;
        next if $metric == 0xffffffff;    # a half
        push @paths, ["$prefix $2 " . ($1 // '-'), $metric, $ours] while /(?:via (\S+) )?dev (\S+)/g;
    }
    return @paths;
}

sub same {
    my ($what, $got, $wanted) = @_;
    my ($left, $right) = map { my $set = $_; join '', map { "$_: $set->{$_}\n" } sort keys %$set } $got, $wanted;
    $left eq $right or die "$what has\n${left}and not\n$right";
}

sub pick { $_[rand @_] }

# Rows, an administrator, and links that fail. The table, the kernel and a listener must agree with a model.
sub random {
    my ($seed, $steps) = @_;
    my ($caller, $listener) = (connect_to_run(), connect_to_run());
    my (%rows, %link_metric, %down, $serial);
    srand $seed;
    must(DONE, $listener, LISTEN, pack 'L', 1 << ROUTE);
    my %heard = map { $_ => 1 } keys %{list_rows($caller)};
    my $complete = sub { $rows{$_[0]}{metric} + ($link_metric{(split ' ', $_[0])[1] . ($_[0] =~ /:/ ? 16 : 4)} // 0) };
    my $check_kernel = sub {
        my (%best, %installed);
        for my $key (sort { $complete->($a) <=> $complete->($b) or $rows{$a}{serial} <=> $rows{$b}{serial} } keys %rows) {
            my ($prefix, $link) = split ' ', $key;
            $best{$prefix} //= $key unless $down{$link};
        }
        for (grep { $_->[2] } kernel_paths()) {
            $installed{$_->[0]}++;
            !$rows{$_->[0]} or $_->[1] >= $complete->($_->[0]) or die "$_->[0] has the metric $_->[1]\n";
        }
        same('the kernel', \%installed, {map { $_ => 1 } values %best});
    };

    for my $step (1 .. $steps) {
        my ($prefix, $link, $metric) = (pick(qw(10.1.0.0/16 10.2.0.0/16 2001:db8::/32)), pick(qw(eth0 eth1)), int rand 4);
        my $gateway = pick('-', $prefix =~ /:/ ? qw(fe80::2 fe80::3) : ('10.0.' . ($link eq 'eth0' ? 1 : 2) . '.2', '10.9.9.9'));
        my ($key, $size) = ("$prefix $link $gateway", $prefix =~ /:/ ? 16 : 4);
        my $words = "$prefix dev $link" . ($gateway eq '-' ? '' : " via $gateway");
        my $listed = list_rows($caller)->{$key};
        my $deed = pick((qw(create set delete)) x 3, qw(metric add add remove remove link));

        print "$step: $deed $key $metric\n";
        if ($deed eq 'create') {
            must($listed ? EXISTS : DONE, $caller, CREATE, pack_route($key, $metric));
            $rows{$key} = {metric => $metric, serial => ++$serial} unless $listed;
        } elsif ($deed eq 'set') {
            must(!$listed ? NO_ROW : $rows{$key} || $listed eq "kernel $metric" ? DONE : NOT_OF_RUN, $caller, SET, pack_route($key, $metric));
            $rows{$key}{metric} = $metric if $rows{$key};
        } elsif ($deed eq 'delete') {
            must(!$listed ? NO_ROW : $rows{$key} ? DONE : NOT_OF_RUN, $caller, DELETE, pack_route($key));
            delete $rows{$key};
        } elsif ($deed eq 'metric') {
            must(DONE, $caller, SET_INTERFACE, pack 'C x C x L L x148', $size == 16, 1, $INDEX{$link}, $link_metric{"$link$size"} = $metric);
        } elsif ($deed eq 'link') {
            system 'ip link set ' . $link . (($down{$link} = !$down{$link}) ? ' down' : ' up');
        } elsif ($deed eq 'add') {
            system 'ip route ' . pick(qw(add replace)) . " $words metric " . ($metric + 1) . ' 2>/dev/null';
        } else {
            system "ip route delete $prefix 2>/dev/null";
        }
        eventually($check_kernel);

        my %table = map { $_->[0] => 'kernel ' . ($_->[1] < 50 ? 25 + int($_->[1] / 2) : $_->[1]) } reverse grep { !$_->[2] } kernel_paths();
        $table{$_} = "row $rows{$_}{metric}" for keys %rows;
        my $now = list_rows($caller);
        # A link that has come up gets its IPv6 route in its own time.
        delete $table{"fe80::/64 $_ -"}, delete $now->{"fe80::/64 $_ -"} for keys %INDEX;
        delete @$now{ grep { $now->{$_} eq 'implied' } keys %$now };
        same('the table', $now, \%table);
        eventually(sub {
            while (IO::Select->new($listener->{down})->can_read(0)) {
                my (undef, $change, $item) = receive($listener);
                my ($changed) = unpack_route($item);
                $change == DELETED ? delete $heard{$changed} : ($heard{$changed} = 1);
            }
            same('the listener', \%heard, {map { $_ => 1 } keys %{list_rows($caller)}});
        });
    }
}

# Each question depends on the one before it, and a route is refused between them.
sub ahead {
    my $client = connect_to_run();
    my ($route, $loop) = map { pack_route("$_ eth0 10.0.1.2") } '10.1.0.0/16', '127.1.0.0/16';
    my @round = ([CREATE, $route, DONE], [CREATE, $route, EXISTS], [CREATE, $loop, REFUSED], [DELETE, $route, DONE]);
    my @steps = (@round) x (MOST_AHEAD / @round);

    syswrite $client->{up}, join '', map { question(@$_[0, 1]) } @steps;
    for my $step (@steps) {
        my (undef, $status) = receive($client);
        $status == $step->[2] or die "verb $step->[0]: status $status, not $step->[2]\n";
    }
    syswrite $client->{up}, question(CREATE, $route) . question(LIST);
    eval { receive($client) } and die "it answered a listing that was sent ahead\n";

    my $deaf = connect_to_run();
    syswrite $deaf->{up}, question(DELETE, $route) x (100 * MOST_AHEAD);
    eval { receive($deaf) for 1 .. 100 * MOST_AHEAD; 1 } and die "there is no limit to what is sent ahead\n";
}

# The run finds its program's end and many questions at once. Prints how many of them it answered.
sub cut_short {
    my ($run, $puppet) = @_;
    my ($client, $answers) = (connect_to_run(), 0);
    my @routes = map { pack_route(sprintf '11.%d.%d.0/24 eth0 10.0.1.2', $_ >> 8, $_ & 255) } 1 .. MOST_AHEAD / 2;

    list_rows($client);
    kill STOP => $run;
    kill KILL => $puppet;
    eventually(sub { `cat /proc/$puppet/stat 2>/dev/null` !~ /\) [^Z]/ or die "the puppet lives\n" });
    syswrite $client->{up}, join '', map { question(CREATE, $_) } @routes;
    kill CONT => $run;
    $answers++ while eval { (receive($client))[1] == DONE };
    print "$answers\n";
}

# Each bad question costs its own connection, and no other.
sub rude {
    my $polite = connect_to_run();
    my $route = pack_route('10.1.0.0/16 eth0 10.0.1.2');
    my @questions = (question(0, $route), question(99, $route), question(LIST, pack 'C x19', 5), frame(ROUTE, BEST, $route),
        frame(PREFIX, LIST_PREFIX, pack 'C C x18', 2, 255),
        question(BEST, pack 'a40', prefix('10.1.0.0/16')), question(SET_INTERFACE, pack 'C x159', 2), question(CREATE, substr $route, 4),
        question(CREATE, pack_route('10.1.0.0/16 eth0 fe80::2')),
        map { question(CREATE, patched($route, @$_)) } [0, 5], [1, 33], [5, 1], [17, 1], [24, 1], [25, 0], [41, 1], [43, 1]);

    for my $bytes (@questions, 'junk') {
        my $rude = connect_to_run();
        syswrite $rude->{up}, $bytes;
        eval { receive($rude) } and die 'it answered ', unpack 'H*', $bytes;
    }
    my $listener = connect_to_run();
    must(DONE, $listener, LISTEN, pack 'L', 1 << ROUTE);
    eval { ask($listener, LIST); 1 } and die "it answered a listener\n";
    must($_ <= 256 ? DONE : TOO_MANY, $polite, CREATE, pack_route(sprintf '2001:db8::/32 eth0 fe80::1:%x', $_)) for 1 .. 257;
}

# Adds so many rows to the kernel, eight to a route.
sub flood {
    my ($network, $rows) = @_;
    my $paths = join ' ', map { "nexthop via 10.0.1.$_" } 2 .. 9;
    open my $ip, '|-', 'ip -batch -' or die $!;
    print $ip "route add 11.$network." . ($_ >> 8) . '.' . ($_ & 255) . " $paths\n" for 1 .. $rows / 8;
    close $ip or die "ip failed\n";
    return $rows;
}

# A listener and a reader of the table that stop reading hold up nobody, and lose nothing unawares.
sub deaf {
    my ($caller, $listener, $reader) = map { connect_to_run() } 1 .. 3;
    my ($count, $changes, $heard, $lost) = (5000, 0, 0, 0);
    my $key = sub { '10.' . (100 + ($_[0] >> 8)) . '.' . ($_[0] & 255) . '.0/24 eth0 -' };
    flood(0, 12880);    # nearly a FIFO's worth, so that the listing stalls among the run's rows
    must(DONE, $caller, CREATE, pack_route($key->($_))) for 1 .. $count;
    must(DONE, $listener, LISTEN, pack 'L', 1 << ROUTE);
    send_question($reader, LIST);
    IO::Select->new($reader->{down})->can_read(20) or die "no listing\n";
    must(DONE, $caller, DELETE, pack_route($key->($_))), $changes++ for 2 .. $count - 1;

    my %listed;
    while (my ($kind, undef, $item) = receive($reader)) {
        last if $kind == END_KIND;
        $listed{(unpack_route($item))[0]}++ and die "a row is doubled\n";
    }
    $listed{$key->($_)} or die "a row that stayed is missing\n" for 1, $count;

    $changes += flood(1, 220000);
    must(DONE, $caller, BEST, pack 'a40', prefix('10.0.1.9'));
    while ($heard + $lost < $changes) {
        my ($kind, undef, $item) = receive($listener);
        $kind == LOST ? ($lost += unpack 'L', $item) : $heard++;
    }
    $lost > 0 or die "the listener's backlog has no limit\n";
}

$| = 1;
$SIG{PIPE} = 'IGNORE';
alarm 300;
my $part = shift;
main->can($part)->(@ARGV);
