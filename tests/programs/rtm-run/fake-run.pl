#!/usr/bin/env perl
# Usage: fake-run.pl EXPRESSION
#
# Stands in for rtm-run's control socket, in the current folder, to give rtmctl the answers that a
# real run cannot be made to give on cue. Each caller gets the bytes of the expression, which is
# written with the functions below. They follow dll/lib/wire/control.h.
use strict;
use warnings;
use IO::Socket::UNIX;
use Socket qw(inet_aton);

my %origins = (process => 1, ended => 2, earlier => 3, kernel => 4);
my %states = (none => 0, installed => 1, pending => 2, beaten => 3, refused => 4, foreign => 5);

sub record { pack 'L L/a', @_ }
sub source { my %f = @_; pack 'L L a64', $origins{ $f{origin} // 'process' }, $f{pid} // 7, $f{name} // 'a.exe' }

# A blackhole route to an IPv4 prefix.
sub route_bytes {
    my ($prefix, %f) = @_;
    my ($address, $length) = split '/', $prefix;
    pack('C C a16 C C', 4, $length, inet_aton($address), 3, $states{ $f{state} // 'installed' })
        . source(%f) . source()
        . pack('L7 a96 L', $f{protocol} // 8, 120, $f{metric} // 1, 254, 160, 50000, 0, $f{reason} // '', $f{paths} // 0);
}

sub end     { record(1, '') }
sub run     { my %f = @_; record(2, pack 'a16 L12', '9.9.9', 5, $f{flags} // 0, 90061, 30, 254, 50000, 160, 4, 3, 2, 250, 1) }
sub table   { my %f = @_; record(3, source(%f) . pack 'L7', 4, map { $f{$_} // 0 } qw(wire routes ignored left behind elsewhere)) }
sub route   { record(4, route_bytes(@_)) }
sub verdict { record(5, pack 'L L', shift, 0) }
sub change  { record(6, pack('Q L', shift, shift) . route_bytes(@_)) }
sub lost    { record(7, pack 'Q', shift) }

my $answer = eval $ARGV[0] // die $@;
my $socket = IO::Socket::UNIX->new(Local => 'draft', Listen => 8) or die "cannot listen: $!";
rename 'draft', 'control' or die "cannot rename: $!";
$SIG{PIPE} = 'IGNORE';
while (my $caller = $socket->accept) {
    print {$caller} $answer if sysread $caller, my $request, 64;
}
