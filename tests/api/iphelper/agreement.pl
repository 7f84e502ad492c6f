#!/usr/bin/perl
# Usage: agreement.pl NAME SEED STEPS
#
# Changes rows, interface settings, links, the machine's routes and policy rules at random. After
# each step the table of the puppet NAME, its lookups and the kernel must agree, and what the puppet
# has heard must make the table. It needs the network of cases/agreement.sh.
use strict;
use warnings;
use Socket qw(inet_pton AF_INET AF_INET6);

use constant {DENIED => 5, NOT_FOUND => 1168, UNREACHABLE => 1231, EXISTS => 5010};

my ($name, $seed, $steps) = @ARGV;
my %LINK = (20 => 'eth0', 30 => 'eth1', 40 => 'eth2');
my %INDEX = (reverse(%LINK), vpn0 => 50);
my %PREFIXES = (
    4 => [qw(0.0.0.0/0 0.0.0.0/0 0.0.0.0/0 128.0.0.0/1 10.64.0.0/16 10.64.0.0/16 10.64.0.0/17 10.64.1.1/32 10.0.2.0/24)],
    6 => [qw(::/0 ::/0 ::/0 8000::/1 2001:db8::/32 2001:db8::/32 2001:db8::/33 2001:db8::1/128 fd00:2::/64)],
);
my @PROBES = qw(8.8.8.8 192.0.2.1 10.64.1.1 10.64.1.2 10.64.200.1 10.0.2.77 10.0.2.200
    2600::1 9000::1 2001:db8::1 2001:db8::2 2001:db8:8000::1 fd00:2::77);
my @RULES = ('pref 100 lookup main suppress_prefixlength 0|pref 101 not fwmark 7 lookup 100',
    'pref 90 lookup 101', 'pref 80 fwmark 9 lookup 100');
my (%rows, %link_metric, %ignoring, %deleted, %down, %ruled, $status);

open my $orders, '>', "$name.in" or die $!;
open my $answers, '<', "$name.out" or die $!;

sub pick { $_[rand @_] }
sub family_of { $_[0] =~ /:/ ? 6 : 4 }
sub bits { unpack 'B*', inet_pton($_[0] =~ /:/ ? AF_INET6 : AF_INET, $_[0]) }

sub covers {
    my ($network, $length) = split '/', $_[0];
    return family_of($network) == family_of($_[1]) && substr(bits($network), 0, $length) eq substr(bits($_[1]), 0, $length);
}

# Gives the answer's lines, and leaves its result in $status.
sub order {
    syswrite $orders, "$_[0]\n";
    ($status, my @lines) = split ';', <$answers> =~ s/\s+$//r;
    return @lines;
}

sub must {
    my ($command, @wanted) = @_;
    order($command);
    grep { $_ == $status } @wanted or die "$command: $status, not @wanted\n";
    return $status == 0;
}

sub eventually {
    my ($check) = @_;
    for (1 .. 2000) { return if eval { $check->(); 1 }; select undef, undef, undef, 0.01 }
    die $@;
}

sub machines_routes { join '', grep { !/proto 160/ && !/^fe80/ } `ip -4 -oneline route; ip -6 -oneline route` }

# A row is [PREFIX, INDEX, GATEWAY, METRIC, PROTOCOL], and its key is the first three.
sub table { map { [split ' '] } order('table') }
sub key_of { "@{$_[0]}[0 .. 2]" }
sub complete { $_[0][3] + ($link_metric{ $_[0][1] . family_of($_[0][0]) } // 0) }

# The rows that may carry a packet to the address: the best one, and the machine's that tie with it.
sub best_rows {
    my ($probe, @table) = @_;
    my @rows = grep { covers($_->[0], $probe) && !$down{ $_->[1] } && $LINK{ $_->[1] } } @table;
    my $length = sub { $_[0][0] =~ m{/(\d+)} && $1 };
    my $rank = sub { $length->($_[1]) <=> $length->($_[0]) || complete($_[0]) <=> complete($_[1]) };
    my $age = sub { $rows{ key_of($_[0]) } ? $rows{ key_of($_[0]) }{step} : 0 };
    @rows = sort { $rank->($a, $b) || $age->($a) <=> $age->($b) } @rows;
    return grep { !$rank->($_, $rows[0]) && $age->($_) == $age->($rows[0]) } @rows;
}

# Gives, for each probe that has a route, [INDEX GATEWAY, SOURCE, TABLE].
sub kernels_ways {
    my $batch = join '', map { "route get $_\n" } @PROBES;
    return map {
        my ($probe, %words) = (/^(\S+)/, /\b(via|dev|src|table) (\S+)/g);
        my $gateway = $words{via} // (family_of($probe) == 4 ? '0.0.0.0' : '::');
        $probe => ["$INDEX{ $words{dev} } $gateway", $words{src}, $words{table} // 'main'];
    } `printf '$batch' | ip -force -oneline -batch - 2>/dev/null`;
}

# Nothing beats such a route, so a row may lose to one that came after it.
sub has_unbeatable_route {
    my ($prefix) = @_;
    my $host = $prefix =~ s{/(32|128)$}{}r;
    return $prefix =~ m{(\.\d+/32|/128)$} && grep { /^\Q$host\E / && (/:/ ? /metric 1 / : !/metric/) } split /\n/, machines_routes();
}

sub check_ways {
    my @table = table();
    my %ways = kernels_ways();
    for my $probe (@PROBES) {
        my ($way, $source, $kernel_table) = @{ $ways{$probe} // ['nowhere', '', 'main'] };
        my @best = best_rows($probe, @table);
        my ($found) = order("best $probe");
        my ($prefix, $index, $gateway, $metric, undef, undef, $from) = split ' ', $found // '';

        $status == 0 || $status == UNREACHABLE or die "the lookup of $probe gives $status\n";
        ($found ? "$index $gateway" : 'nowhere') eq $way && (!$source || $from eq $source)
            or die "the lookup of $probe gives '", $found // '', "', and the kernel $way from $source\n";
        die "halves have taken $probe out of the machine's own VPN\n"
            if $ruled{ family_of($probe) . $RULES[0] } && $kernel_table eq 'main' && (!@best || $best[0][0] =~ m{/0$});
        next if $kernel_table ne 'main' || (@best && has_unbeatable_route($best[0][0]));
        @best ? $found && grep { "@$_[0 .. 3]" eq "$prefix $index $gateway $metric" } @best : !$found
            or die "the lookup of $probe gives '", $found // '', "', and the table has ", join(' or ', map { "@$_" } @best), "\n";
    }
}

sub check_table {
    my %listed;
    for my $row (table()) {
        $listed{ key_of($row) } and die "@$row is listed twice\n";
        $listed{ key_of($row) } = $row->[3];
    }
    for my $key (keys %rows) {
        my ($prefix, $index) = split ' ', $key;
        my $wanted = $prefix =~ m{/0$} && $ignoring{ $index . family_of($prefix) } ? 'none' : $rows{$key}{metric};
        ($listed{$key} // 'none') eq $wanted or die "$key is not listed with the metric $wanted\n";
    }
    !$listed{$_} || $rows{$_} or die "$_ is listed, though it was deleted\n" for keys %deleted;
    eventually(sub { my @odd = order('check-copy'); $status == 0 && !@odd or die "the listener's copy differs: $status @odd\n" });
}

sub change_as_program {
    my ($deed, $key, $metric, $step) = @_;
    my ($prefix, $index) = split ' ', $key;
    my $family = family_of($prefix);
    my ($listed) = grep { key_of($_) eq $key } table();
    my @or_denied = has_unbeatable_route($PREFIXES{$family}[7]) ? DENIED : ();
    my $before = machines_routes();

    if ($deed eq 'create') {
        $rows{$key} = {metric => $metric, step => $step} if must("create $key $metric", $listed || $rows{$key} ? EXISTS : (0, @or_denied));
    } elsif ($deed eq 'set' && $rows{$key}) {
        $rows{$key}{metric} = $metric if must("set $key $metric", 0, @or_denied);
    } elsif ($deed eq 'set') {
        must("set $key $metric", !$listed ? NOT_FOUND : $listed->[3] == $metric ? 0 : DENIED);
    } elsif ($deed eq 'delete') {
        must("delete $key", $rows{$key} ? 0 : !$listed ? NOT_FOUND : $prefix =~ m{/0$} ? 0 : DENIED);
        $deleted{$key} = 1 if !delete $rows{$key} && $status == 0;
    } elsif ($deed eq 'metric') {
        $link_metric{"$index$family"} = $metric if must("set-link $index $family metric $metric", 0, @or_denied);
    } else {
        must("set-link $index $family no-defaults " . ($ignoring{"$index$family"} = $ignoring{"$index$family"} || rand 2 > 1 ? 0 : 1), 0);
    }
    machines_routes() eq $before or die "the machine's routes have changed\n";
}

sub change_as_machine {
    my ($deed, $key, $metric) = @_;
    my ($prefix, $index, $gateway) = split ' ', $key;
    my $family = family_of($prefix);
    my $path = "dev $LINK{$index}" . ($gateway =~ /^[0.:]+$/ ? '' : " via $gateway");

    if ($deed eq 'link') {
        system "ip link set $LINK{$index} " . (($down{$index} = !$down{$index} && rand 2 > 1) ? 'down' : 'up');
    } elsif ($deed eq 'rule') {
        my $rule = pick(@RULES);
        my $verb = ($ruled{"$family$rule"} = !$ruled{"$family$rule"} && rand 2 > 1) ? 'add' : 'delete';
        system "ip -$family rule $verb $_ 2>/dev/null" for split /\|/, $rule;
    } elsif ($deed eq 'add') {
        $path = "nexthop $path nexthop dev eth2 via " . ($family == 4 ? '10.0.3.4' : 'fe80::4') if rand 5 < 1;
        system 'ip route ' . pick(qw(add replace append prepend)) . " $prefix metric $metric proto static $path 2>/dev/null";
    } else {
        system "ip route delete $prefix proto " . pick(qw(static static static 160)) . ' 2>/dev/null';
    }
}

$| = 1;
alarm 900;
srand $seed;
must('start-copy', 0);
for my $step (1 .. $steps) {
    my $family = pick(4, 6);
    my ($prefix, $index) = (pick(@{ $PREFIXES{$family} }), pick(sort keys %LINK));
    my $gateway = $family == 4 ? pick('0.0.0.0', map { '10.0.' . ($index / 10 - 1) . ".$_" } 2, 3) : pick(qw(:: fe80::2 fe80::3));
    my ($key, $metric) = ("$prefix $index $gateway", pick(0, 0, 1, 2, 25, 26, 100, 100, 101, 600));
    my $deed = pick((qw(create delete add remove)) x 3, (qw(set metric)) x 2, qw(ignore link rule));

    $key = pick((sort keys %rows), map { key_of($_) } grep { $_->[0] eq $prefix } table()) // $key
        if $deed =~ /set|delete/ && rand 5 > 1;
    print "$step: $deed $key $metric\n";
    if ($deed =~ /link|rule|add|remove/) {
        change_as_machine($deed, $key, $metric);
    } else {
        change_as_program($deed, $key, $metric, $step);
    }
    # The kernel finishes a link's change in its own time. All else must hold at once.
    $deed eq 'link' ? eventually(\&check_ways) : check_ways();
    check_table();
}
